//! Reads solutions/NN-name/tuned/plan.toml, which says how to run a lesson's tuned kernel.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gpu_shader::{Compiler, Language, Source};
use serde::Deserialize;

use crate::Recipe;

/// A tuned kernel, the steps that lead to it, and how they relate to the lesson.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    /// The name of this work in `pytorch.py`.
    pub work: String,
    /// The exercises whose inputs and CPU results it shares. The last is the one it grew from.
    pub exercises: Vec<String>,
    /// The elements at which its kernel is set beside PyTorch's.
    pub size: u32,
    /// The elements at which its round trip is, if it is.
    pub round_trip_size: Option<u32>,
    #[serde(default)]
    pub(crate) as_f32: Vec<String>,
    pub(crate) total_of: Option<String>,
    #[serde(default, rename = "step")]
    steps: Vec<Stage>,
    tuned: Stage,
    #[serde(skip)]
    folder: PathBuf,
}

/// One version of the kernel.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stage {
    name: Option<String>,
    files: Vec<String>,
    #[serde(default)]
    constants: BTreeMap<String, String>,
    #[serde(default)]
    pub(crate) scratch: BTreeMap<String, String>,
    pub(crate) dispatches: Vec<Dispatch>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Dispatch {
    pub(crate) entry: String,
    pub(crate) groups: String,
    pub(crate) at_most: Option<u32>,
}

/// What is wrong with a plan, or with a file that it names.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}: {problem}", file.display())]
pub struct PlanError {
    file: PathBuf,
    problem: String,
}

impl Plan {
    /// The plan in a lesson's folder of solutions, if there is one.
    pub fn read(solutions: &Path) -> Result<Option<Self>, PlanError> {
        let folder = solutions.join("tuned");
        let file = folder.join("plan.toml");
        if !file.exists() {
            return Ok(None);
        }
        let plan = toml::from_str(&text_of(&file)?).map_err(|error| PlanError::new(file, error))?;
        Ok(Some(Self { folder, ..plan }))
    }

    /// Compiles the tuned kernel.
    pub fn tuned(&self) -> Result<Recipe, PlanError> {
        self.compile(&self.tuned, "tuned".into())
    }

    /// Compiles the steps before it, in order.
    pub fn steps(&self) -> Result<Vec<Recipe>, PlanError> {
        let steps = (1..).zip(&self.steps).map(|(number, stage)| {
            let name = stage.name.as_deref().unwrap_or("step");
            self.compile(stage, format!("{number}. {name}"))
        });
        steps.collect()
    }

    fn compile(&self, stage: &Stage, name: String) -> Result<Recipe, PlanError> {
        let paths: Vec<_> = stage.files.iter().map(|file| self.folder.join(file)).collect();
        let first = paths.first().ok_or_else(|| self.error("`files` is empty"))?;
        let texts = paths.iter().map(|path| text_of(path)).collect::<Result<Vec<_>, _>>()?;
        let mut lines: Vec<_> = texts.iter().flat_map(|t| t.lines().map(str::to_owned)).collect();
        for (constant, value) in &stage.constants {
            let start = format!("const {constant} = ");
            let line = lines.iter_mut().find(|line| line.starts_with(&start));
            *line.ok_or_else(|| self.error(format!("no line starts with `{start}`")))? =
                format!("{start}{value};");
        }
        let source = Source::new(first, Language::Wgsl, lines.join("\n"));
        let shader = Compiler::default().compile(&source).map_err(|error| {
            let line = error.labels.first().map(|(at, _)| format!(", in `{}`", at.text.trim()));
            self.error(format!("`{name}` does not compile: {error}{}", line.unwrap_or_default()))
        })?;
        Ok(Recipe { name, shader, stage: stage.clone(), plan: self.clone() })
    }

    pub(crate) fn error(&self, problem: impl ToString) -> PlanError {
        PlanError::new(self.folder.join("plan.toml"), problem)
    }
}

impl PlanError {
    fn new(file: impl Into<PathBuf>, problem: impl ToString) -> Self {
        Self { file: file.into(), problem: problem.to_string().trim_end().to_owned() }
    }
}

fn text_of(path: &Path) -> Result<String, PlanError> {
    gpu_shader::read_text(path).map_err(|error| PlanError::new(path, error))
}
