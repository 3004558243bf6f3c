//! `#include`: where files are found, whose lines are named, and what may not be read.

use std::fs;
use std::path::Path;

use expect_test::expect;
use gpu_shader::{Compiler, Error, Shader, Source};

use crate::describe;

fn project(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn including(compiler: &Compiler, shader: &Path, name: &str) -> Result<Shader, Error> {
    let text = format!(
        "#pragma kernel Main\n#include \"{name}\"\n[numthreads(SIZE, 1, 1)] void Main() {{}}"
    );
    compiler.compile(&Source::new(shader, gpu_shader::Language::Hlsl, text))
}

#[test]
#[ignore = "needs a C++ compiler"]
fn includes_are_found_as_the_engines_find_them() {
    let folder = project(&[
        (
            "Assets/Lib/size.hlsl",
            "\u{feff}#pragma once\r\n#include \"other.hlsl\"\r\nstatic const int SIZE = 8;",
        ),
        (
            "Assets/Lib/other.hlsl",
            "#include \"size.hlsl\"\n#if 0\n#include \"absent.hlsl\"\n#endif",
        ),
        (
            "Assets/Shaders/twice.hlsl",
            "#include \"../Lib/size.hlsl\"\n#include \"../Lib/size.hlsl\"",
        ),
    ]);
    let shader = folder.path().join("Assets/Shaders/main.compute");
    for name in
        ["twice.hlsl", "..\\Lib\\size.hlsl", "Assets/Lib/size.hlsl", "res://Assets/Lib/size.hlsl"]
    {
        let kernel = including(&Compiler::default(), &shader, name).unwrap().kernels.remove(0);
        assert_eq!((kernel.workgroup_size[0], kernel.location.unwrap().line), (8, 3), "{name}");
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn an_error_names_the_included_file() {
    let folder = project(&[("bad.hlsl", "#define SIZE 1\n\nfloat f() { return nothing; }")]);
    let error = including(&Compiler::default(), &folder.path().join("main.compute"), "bad.hlsl")
        .unwrap_err();
    let place = error.location().unwrap();
    assert_eq!((&place.file, place.line), (&folder.path().join("bad.hlsl"), 3));
}

#[test]
#[ignore = "needs a C++ compiler"]
fn an_include_cannot_leave_the_submission() {
    let folder = project(&[
        ("answer.hlsl", "#define SIZE 2"),
        ("student/size.hlsl", "#define SIZE 1"),
        ("student/lesson/loop.hlsl", "#include \"loop.hlsl\""),
    ]);
    let (outside, shader) =
        (folder.path().join("answer.hlsl"), folder.path().join("student/lesson/main.compute"));
    let confined = Compiler::default().confine_includes(folder.path().join("student"));
    including(&confined, &shader, "../size.hlsl").unwrap();
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut ways_out = vec!["../../answer.hlsl", "res://answer.hlsl", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, shader.with_file_name("link.hlsl")).unwrap();
        ways_out.push("link.hlsl");
    }
    for name in ways_out {
        including(&Compiler::default(), &shader, name).unwrap();
        assert_eq!(
            including(&confined, &shader, name).unwrap_err().location().unwrap().line,
            2,
            "{name}"
        );
    }
    let errors = ["../../answer.hlsl", "../../absent.hlsl", "absent.hlsl", "loop.hlsl"]
        .map(|name| describe(&including(&confined, &shader, name).unwrap_err()));
    expect![[r#"
        Invalid: `../../answer.hlsl` is not a file inside the submission
          line 2: #include "../../answer.hlsl"
          help: An include cannot leave the submission. Put the file beside the shader, and include it by its name alone.
        Invalid: `../../absent.hlsl` is not a file inside the submission
          line 2: #include "../../absent.hlsl"
          help: An include cannot leave the submission. Put the file beside the shader, and include it by its name alone.
        Invalid: cannot find the included file `absent.hlsl`
          line 2: #include "absent.hlsl"
          help: Put it beside the shader, or give its path from the shader's folder. If it belongs to the engine, copy what the kernel needs from it.
        Invalid: `loop.hlsl` includes itself
          line 1: #include "loop.hlsl"
          help: Remove this line, or begin that file with `#pragma once`.
    "#]].assert_eq(&errors.concat());
}
