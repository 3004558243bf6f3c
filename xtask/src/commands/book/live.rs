//! What `--live` adds to the book: the programs, the exercises, and the list of files to keep offline.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context as _, Result};
use checker::own::{self, Own};
use checker::{Exercise, Kind};
use serde_json::{Value, json};

use super::toolchain;
use crate::commands::handout;
use crate::context::Context;
use crate::tree::listing::{self, Files};

pub(super) const HEAD: &str = include_str!("../../../templates/live-head.hbs");
pub(super) const FRONT: &str = include_str!("../../../templates/live-front.md");

/// The service worker. It lies at the top, since it can only serve what is beside or below it.
const OFFLINE: &str = "offline.js";

/// The files that mdBook does not make.
pub(super) fn files(context: &Context) -> Result<Files> {
    // Exercises come from a handout's files, so the site cannot hold more than a handout does.
    let handout = Files::from_iter(handout::tree(context, None)?.into_files());
    let course = &context.course;
    let mut site =
        toolchain::build(&context.workspace, &listing::read(&context.workspace)?, &course.lessons)?;
    let mut lessons = Vec::new();
    for lesson in &course.lessons {
        let mut exercises = Vec::new();
        for exercise in &lesson.exercises {
            let is_own = Own::of(course, exercise).is_some();
            if is_own {
                site.insert(format!("live/own/{}.json", exercise.id), sealed(&handout, exercise));
            }
            exercises.push(describe(&handout, exercise, is_own)?);
        }
        let (folder, title, number) = (lesson.folder, lesson.title, lesson.number());
        lessons.push(
            json!({ "folder": folder, "number": number, "title": title, "exercises": exercises }),
        );
    }
    site.insert("live/course.json".into(), json!({ "lessons": lessons }).to_string().into());
    Ok(site)
}

/// An exercise with no WGSL starter has no editor.
fn describe(handout: &Files, exercise: &Exercise, is_own: bool) -> Result<Value> {
    let Exercise { id, lesson, task, .. } = exercise;
    let path = format!("lessons/{lesson}/starters/{id}.wgsl");
    let starter = handout.get(&path).filter(|_| exercise.kind() == Kind::Kernel);
    let starter = starter.map(|it| gpu_shader::decode_text(Path::new(&path), it)).transpose()?;
    Ok(json!({
        "id": id,
        "lesson": lesson,
        "task": task,
        "isHost": exercise.kind() == Kind::Host,
        "isOwn": is_own,
        "starter": starter,
    }))
}

/// The text of each sealed file of an own exercise, by its name.
fn sealed(handout: &Files, exercise: &Exercise) -> Vec<u8> {
    let folder = format!("lessons/{}/{}/", exercise.lesson, own::SEALED);
    let files = handout.iter().filter_map(|(path, bytes)| {
        let name = path.strip_prefix(&folder).filter(|it| own::exercise_of(it) == exercise.id)?;
        Some((name, String::from_utf8_lossy(bytes)))
    });
    json!(BTreeMap::from_iter(files)).to_string().into()
}

/// Tells the service worker the site's files, and a version that changes with any of them.
pub(super) fn keep_offline(site: &mut Files) -> Result<()> {
    let version = checker::digest([&*listing::pack(site)]);
    let script = site.remove(OFFLINE).context("the site's build made no service worker")?;
    // Many hosts refuse to serve a hidden file.
    let files = Vec::from_iter(site.keys().filter(|path| !path.starts_with('.')));
    let list = format!("const SITE = {};\n", json!({ "version": version, "files": files }));
    site.insert(OFFLINE.into(), [list.as_bytes(), &script].concat());
    Ok(())
}
