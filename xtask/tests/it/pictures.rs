//! The pictures that `check` makes.

use std::io::Cursor;

use checker::case::Data;
use checker::{Case, Exercise, Picture, Rng, Step};
use expect_test::expect;
use gpu_core::{TextureShape, wgpu::TextureFormat};
use gpu_shader::{Language, Source};
use picture::{Gallery, Ink};

use crate::support::{CHECKER, Fresh};

fn gallery(exercise: &Exercise, wgsl: &str) -> Gallery {
    let verdict = CHECKER.check_source(exercise, &Source::new("a.wgsl", Language::Wgsl, wgsl));
    Gallery::new(verdict.pictured.as_ref().unwrap()).unwrap()
}

/// A kernel that stores white wherever `condition` holds, in an image that should be all white.
fn paint(condition: &str) -> Gallery {
    fn cases(_: &mut Rng) -> Vec<Case> {
        let case = |[width, height]: [u32; 2]| {
            Case::new()
                .output("image", &vec![[255_u8; 4]; (width * height) as usize])
                .texture(TextureShape::flat(width, height, TextureFormat::Rgba8Unorm))
                .step(Step::cover([width, height]))
        };
        [[2, 1], [96, 24], [5, 3]].map(case).into()
    }
    let wgsl = format!(
        "@group(0) @binding(0) var image: texture_storage_2d<rgba8unorm, write>;
        @compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3u) {{
            if {condition} {{ textureStore(image, id.xy, vec4f(1)); }}
        }}"
    );
    gallery(&Exercise::new("white", "", cases), &wgsl)
}

#[test]
fn the_largest_case_is_shown_unless_only_a_smaller_one_is_wrong() {
    let right = paint("true");
    assert!(right.is_right && right.yours.width == 96 && right.yours == right.expected);
    assert_eq!(paint("textureDimensions(image).x != 5u").yours.width, 5);
}

#[test]
fn one_wrong_pixel_shows_in_the_file_and_the_preview() {
    let wrong = paint("any(id.xy != vec2u(50, 10))");
    let files = wrong.files().unwrap();
    let names: Vec<_> = files.iter().map(|(name, _)| *name).collect();
    assert_eq!(names, ["yours.png", "expected.png", "difference.png"]);
    let difference = picture::read_png(&files[2].1).unwrap();
    let marked: Vec<_> = (0..96 * 24).filter(|&i| difference.pixels[i][0] == 255).collect();
    assert!(marked == [10 * 96 + 50] && wrong.has_unwritten);
    expect![[r#"
        Picture
          yours                     expected                  difference
          @@@@@@@@@@@@@@@@@@@@@@@@  @@@@@@@@@@@@@@@@@@@@@@@@  ........................
          @@@@@@@@@@@@@@@@@@@@@@@@  @@@@@@@@@@@@@@@@@@@@@@@@  ............+...........
          @@@@@@@@@@@@@@@@@@@@@@@@  @@@@@@@@@@@@@@@@@@@@@@@@  ........................
    "#]]
    .assert_eq(&format!("Picture\n{}", wrong.preview(Ink::Ascii, 80)));
    let narrow = checker::text::plain(&wrong.preview(Ink::Colour, 30));
    assert!(narrow.contains('\u{2580}') && narrow.lines().all(|line| line.chars().count() <= 30));
}

#[test]
fn frames_become_an_animation() {
    fn draw(cells: &Data, width: u32) -> Picture {
        let pixel = |&cell: &u32| [cell as u8, 0, 0, 255];
        Picture { width, pixels: cells.items().iter().map(pixel).collect() }
    }
    fn cases(_: &mut Rng) -> Vec<Case> {
        let steps = vec![Step::cover([4]).frame("cells"); 3];
        vec![Case::new().in_place("cells", &[0_u32; 4], &[3; 4]).width(2).draw(draw).steps(steps)]
    }
    let wgsl = "@group(0) @binding(0) var<storage, read_write> cells: array<u32>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) l: u32) { cells[l]++; }";
    let (name, bytes) = gallery(&Exercise::new("tick", "", cases), wgsl).files().unwrap().remove(3);
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    assert_eq!((name, reader.info().size()), ("animation.png", (256, 256)));
    let mut frame = vec![0; 256 * 256 * 4];
    for tick in 1..=3 {
        reader.next_frame(&mut frame).unwrap();
        assert!(frame.chunks(4).all(|pixel| pixel == [tick, 0, 0, 255]));
    }
    assert!(reader.next_frame(&mut frame).is_err());
}

#[test]
fn check_saves_the_pictures_and_a_folder_that_cannot_take_them_loses_nothing_else() {
    let fresh = Fresh::new();
    fresh.answer_with("12-passes/wrong/life.born-of-two.wgsl");
    let saved = fresh.run("check life");
    assert!(saved.stdout.is_ascii() && saved.stdout.contains("  difference\n"), "{}", saved.text());
    for name in ["yours", "expected", "difference", "animation"] {
        let path = fresh.root.join(format!(".gpu-course/pictures/life/{name}.png"));
        assert!(picture::read_png(&std::fs::read(path).unwrap()).unwrap().size[0] >= 128);
    }
    std::fs::remove_dir_all(fresh.root.join(".gpu-course")).unwrap();
    fresh.write(".gpu-course", "a file, so that no folder can be made here");
    let unsaved = fresh.run("check life");
    let (before, _) = saved.stdout.split_once("Saved in").unwrap();
    assert!(unsaved.stdout.starts_with(&format!("{before}The pictures were not saved")));
    assert_eq!((saved.code, unsaved.code), (1, 1));
}
