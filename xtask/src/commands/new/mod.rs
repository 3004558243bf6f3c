//! `new`: starts a lesson or an exercise that builds and checks, for its author to make their own.

mod register;
mod review;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use checker::{Course, own};
use plain_text::ShowPath;

use crate::context::{Context, program};
use crate::marker::Marker;
use crate::output::println;
use crate::{Exit, LAST_IN_EVERY_LANGUAGE, files, tools};

/// Start a lesson or an exercise of your own, or see what it still lacks
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cargo xtask new lesson erosion --title \"Wearing terrain down\"
  cargo xtask new exercise negate --lesson 2 --data     only files, with no Rust
  cargo xtask new review negate
  cargo xtask new exercise negate --lesson 2
  cargo xtask new exercise negate-host --lesson 2")]
pub(crate) struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// Start a lesson, with one exercise of the same name
    #[command(after_help = "Example:\n  cargo xtask new lesson erosion")]
    Lesson {
        /// Its name, such as `erosion`, or `30-erosion` to choose its number
        id: String,
        /// Its page's title [default: its name]
        #[arg(long)]
        title: Option<String>,
    },
    /// Add an exercise to a lesson
    #[command(after_help = "Example:\n  cargo xtask new exercise negate --lesson 2")]
    Exercise {
        /// Its name. One that ends in `-host` is answered in Rust
        id: String,
        /// Its lesson, by number or folder name
        #[arg(long)]
        lesson: String,
        /// Write it as data: a task, cases and a reference shader, with no Rust and no rebuild
        #[arg(long)]
        data: bool,
    },
    Review(review::Args),
}

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../templates/new/", $name))
    };
}

/// The kernel in GLSL and in HLSL, each with its extension.
const ENGINE_KERNELS: [(&str, &str); 2] =
    [("glsl", template!("kernel.glsl")), ("compute", template!("kernel.compute"))];

/// The body of the starter, and that of the solution. A kernel's are valid in every language.
const KERNEL_BODIES: [&str; 2] = ["// TODO: write y[i].", "y[i] = x[i] + 1.0;"];
const HOST_BODIES: [&str; 2] = [
    "// TODO: dispatch the kernel, and return what it wrote.\n    todo!()",
    "let mut commands = gpu.commands();
    commands.dispatch(kernel, &bindings, &[], [x.len().div_ceil(64) as u32, 1, 1])?;
    let result = commands.copy_back(&output)?;
    gpu.submit(commands)?;
    gpu.wait()?;
    result.read()",
];

/// Changes to the course, none of which is made until all are known to be possible.
struct Draft {
    root: PathBuf,
    /// Each file's path, its text, and whether it is new.
    files: Vec<(String, String, bool)>,
}

pub(crate) fn run(Args { what }: Args) -> Result<Exit> {
    let context = Context::find()?;
    let course = context.whole();
    let mut draft = Draft { root: course.root.clone(), files: Vec::new() };
    let (folder, id) = match &what {
        What::Lesson { id, title } => draft.lesson(&course, id, title.as_deref())?,
        What::Exercise { id, lesson, .. } => (course.lesson(lesson)?.folder.into(), id.as_str()),
        What::Review(args) => return review::run(&context, args),
    };
    check_name(id)?;
    ensure!(course.exercise(id).is_none(), "an exercise is called `{id}` already; choose another");
    let is_data = matches!(what, What::Exercise { data: true, .. });
    if is_data {
        draft.data_exercise(&folder, id)?
    } else {
        draft.exercise(&folder, id)?
    }
    draft.write()?;

    let number = &folder[..2];
    println!("\n`{id}` adds 1 to each element until you make it your own. Then:\n");
    if is_data {
        println!("  {} new review {id}    says what it still lacks", program());
    } else {
        println!("  cargo xtask check {id} --solutions");
        println!("  cargo test -p xtask lesson_{number}    says what the lesson still lacks");
    }
    let last = Marker::read(&course.root)?.through;
    let is_held_back = match course.lesson(&folder) {
        Ok(_) => context.course.lesson(&folder).is_err(),
        Err(_) => last.zip(number.parse().ok()).is_some_and(|(last, n): (_, u32)| last < n),
    };
    if is_held_back {
        println!(
            "\ncourse.toml holds this lesson back: raise its `through`, or see its `leave_out`."
        );
    }
    Ok(Exit::Success)
}

fn check_name(name: &str) -> Result<()> {
    ensure!(
        own::is_id(name),
        "`{name}` cannot be a name: use up to 40 of a-z, 0-9 and `-`, a letter first, as in `box-blur`"
    );
    Ok(())
}

fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let text = plain_text::unix_line_ends(template);
    values.iter().fold(text, |text, (key, value)| text.replace(&format!("{{{{{key}}}}}"), value))
}

impl Draft {
    /// Drafts a lesson with no exercise yet, and returns its folder and its bare name.
    fn lesson<'a>(
        &mut self,
        course: &Course,
        given: &'a str,
        title: Option<&str>,
    ) -> Result<(String, &'a str)> {
        let taken = register::numbers(&self.read("xtask/Cargo.toml")?);
        let numbered = given.split_once('-').and_then(|(n, name)| Some((n.parse().ok()?, name)));
        let (n, name): (u32, _) = numbered.unwrap_or((taken.iter().max().unwrap_or(&0) + 1, given));
        ensure!((1..100).contains(&n), "a lesson's number is from 1 to 99");
        ensure!(!taken.contains(&n), "there is a lesson {n} already; leave the number out");
        let title = title.map_or_else(|| name.replace('-', " "), |title| title.trim().into());
        ensure!(!title.is_empty() && !title.contains(char::is_control), "a title is one line");

        let (number, folder) = (format!("{n:02}"), format!("{n:02}-{name}"));
        let place = course.root.join("lessons").join(&folder);
        let is_free = !place.is_file() && whole_file::names_in(&place).next().is_none();
        ensure!(is_free, "{} is there already; choose another name", place.shown());
        let values = [
            ("n", &*n.to_string()),
            ("number", &number),
            ("folder", &folder),
            ("quoted_title", &format!("{title:?}")),
            ("title", &title),
        ];
        for (path, template) in [
            ("Cargo.toml", template!("manifest.toml")),
            ("README.md", template!("page.md")),
            ("example.wgsl", template!("example.wgsl")),
            ("src/lib.rs", template!("lib.rs")),
            ("src/main.rs", template!("main.rs")),
        ] {
            self.files.push((format!("lessons/{folder}/{path}"), fill(template, &values), true));
        }
        self.edit("xtask/Cargo.toml", |text| register::lesson(text, &folder))?;
        Ok((folder, name))
    }

    fn exercise(&mut self, folder: &str, id: &str) -> Result<()> {
        let is_host = id.ends_with("-host");
        let (extension, answer, bodies) = match is_host {
            true => ("rs", template!("host.rs"), HOST_BODIES),
            false => ("wgsl", template!("kernel.wgsl"), KERNEL_BODIES),
        };
        let values = [("folder", folder), ("id", id), ("extension", extension)];
        let [starter, solution] = bodies.map(|body| fill(answer, &[("body", body)]));
        // The ending keeps the module apart from Rust's keywords, and from `main` and `lib`.
        let module = format!("{}_cases", id.replace('-', "_"));
        let mut new = vec![
            (format!("lessons/{folder}/src/{module}.rs"), template!("cases.rs")),
            (format!("lessons/{folder}/starters/{id}.{extension}"), &starter),
            (format!("exercises/{folder}/{id}.{extension}"), &starter),
            (format!("solutions/{folder}/{id}.{extension}"), &solution),
        ];
        if is_host {
            new.push((format!("lessons/{folder}/host/{id}.rs"), template!("harness.rs")));
            new.push((format!("lessons/{folder}/host/{id}.wgsl"), template!("supplied.wgsl")));
        }
        self.files.extend(new.into_iter().map(|(path, text)| (path, fill(text, &values), true)));
        if !is_host && folder[..2].parse().is_ok_and(|n: u32| n <= LAST_IN_EVERY_LANGUAGE) {
            self.engine_kernels(folder, id);
        }

        let task = fill(template!("task.md"), &values);
        self.edit(&format!("lessons/{folder}/README.md"), |text| Ok(register::task(text, &task)))?;
        if is_host {
            let list = |text: &str| Ok(register::host_answer(text, folder, id));
            self.edit(&format!("lessons/{folder}/Cargo.toml"), list)?;
        }
        let list = |text: &str| register::exercise(text, &module);
        self.edit(&format!("lessons/{folder}/src/lib.rs"), list)
    }

    /// Drafts a starter and a solution in GLSL and in HLSL. exercises/ gets none of them, because a
    /// student asks for those with `language`.
    fn engine_kernels(&mut self, folder: &str, id: &str) {
        let places = [format!("lessons/{folder}/starters"), format!("solutions/{folder}")];
        for (extension, template) in ENGINE_KERNELS {
            for (place, body) in places.iter().zip(KERNEL_BODIES) {
                let text = fill(template, &[("body", body), ("folder", folder)]);
                self.files.push((format!("{place}/{id}.{extension}"), text, true));
            }
        }
    }

    /// Drafts an exercise that is only files. It changes no file, not even its lesson's page, which
    /// every handout has.
    fn data_exercise(&mut self, folder: &str, id: &str) -> Result<()> {
        ensure!(
            !id.ends_with("-host"),
            "a name that ends in `-host` is answered in Rust, and --data is for kernels"
        );
        let values = [("folder", folder), ("id", id)];
        let [starter, reference] =
            KERNEL_BODIES.map(|body| fill(template!("kernel.wgsl"), &[("body", body)]));
        let new = [
            (format!("solutions/{folder}/{id}{}", own::ENDING), template!("exercise.toml")),
            (format!("solutions/{folder}/{id}.wgsl"), &reference),
            (format!("lessons/{folder}/starters/{id}.wgsl"), &starter),
            (format!("exercises/{folder}/{id}.wgsl"), &starter),
        ];
        self.files.extend(new.map(|(path, text)| (path, fill(text, &values), true)));
        Ok(())
    }

    fn read(&self, path: &str) -> Result<String> {
        Ok(gpu_shader::read_text(&self.root.join(path))?)
    }

    fn edit(&mut self, path: &str, change: impl FnOnce(&str) -> Result<String>) -> Result<()> {
        let explain = |error: anyhow::Error| error.context(format!("{path} cannot be added to"));
        match self.files.iter_mut().find(|(drafted, ..)| drafted == path) {
            Some((_, text, _)) => *text = change(text).map_err(explain)?,
            None => {
                let text = change(&self.read(path)?).map_err(explain)?;
                self.files.push((path.into(), text, false));
            }
        }
        Ok(())
    }

    fn write(&mut self) -> Result<()> {
        // The files that register the others come last, so that an interruption breaks no build.
        self.files.sort_by_key(|(path, _, is_new)| (!is_new, path.clone()));
        for (path, _, is_new) in &self.files {
            let in_the_way = *is_new && self.root.join(path).exists();
            ensure!(!in_the_way, "{path} is there already, so nothing was written; move it first");
        }
        for (path, text, is_new) in &self.files {
            files::write(&self.root.join(path), text)?;
            println!("{} {path}", if *is_new { "Wrote  " } else { "Changed" });
        }
        let lists = self.files.iter().filter(|(path, ..)| Path::new(path).ends_with("src/lib.rs"));
        for (path, ..) in lists {
            // Without rustfmt the file still builds.
            let mut rustfmt = Command::new("rustfmt");
            tools::output(rustfmt.args(["--edition", "2024"]).arg(self.root.join(path))).ok();
        }
        Ok(())
    }
}
