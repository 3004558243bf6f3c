//! Buffers and parameters of `f16`.

use std::fs;

use serde_json::json;

use super::arrays::npy;
use super::{Desk, numbers};
use crate::support::{Ran, squeezed};

/// A kernel in which each invocation of `y` runs `body`.
fn desk(declarations: &str, body: &str) -> Desk {
    let text = format!(
        "enable f16;
        enable wgpu_debug_printf;
        {declarations}
        @group(0) @binding(0) var<storage, read_write> y: array<Element>;
        @compute @workgroup_size(4) fn main(@builtin(global_invocation_id) id: vec3u) {{
            let i = id.x;
            if i >= arrayLength(&y) {{ return; }}
            {body}
        }}"
    );
    Desk::new("k.wgsl", &text)
}

fn halves(body: &str) -> Desk {
    desk("alias Element = f16;", body)
}

fn words(ran: &Ran) -> String {
    squeezed(&ran.text())
}

#[test]
fn a_buffer_of_any_length_is_filled_printed_and_saved() {
    let desk = halves("y[i] += 1h;");
    for length in 1..=7 {
        let after =
            desk.buffer("y", &format!("--groups 2 --buffer y=ramp:{length} --save y=y.bin"));
        assert_eq!(after, Vec::from_iter((1..=length).map(f64::from)));
        assert_eq!(fs::read(desk.path("y.bin")).unwrap().len(), 2 * length as usize);
    }
    let saves = "--save y=y.npy --save y=y.bin --save y=y.csv";
    let text = words(&desk.run(&format!("--buffer y=0.5,2048,-3 {saves}")));
    assert!(
        text.contains("y = 1.5, 2048, -2 Counters") && text.contains("`arrayLength` counts"),
        "{text}"
    );
    assert!(!words(&desk.run("--buffer y=1,2")).contains("arrayLength"));
    let bytes = [0x00, 0x3e, 0x00, 0x68, 0x00, 0xc0];
    assert_eq!(fs::read(desk.path("y.bin")).unwrap(), bytes);
    let array = fs::read(desk.path("y.npy")).unwrap();
    let header = String::from_utf8_lossy(&array[..array.len() - 6]).replace(' ', "");
    assert!(
        header.contains("'<f2'") && header.contains("(3,") && array.ends_with(&bytes),
        "{header}"
    );
    for file in ["y.npy", "y.bin", "y.csv"] {
        assert_eq!(desk.buffer("y", &format!("--buffer y=@{file}")), [2.5, 2048.0, -1.0]);
    }
}

#[test]
fn numbers_are_rounded_on_their_way_in_or_refused() {
    let desk = halves("");
    let near = |got: f64, want: f64| (got - want).abs() < 1e-8;
    assert!(near(desk.buffer("y", "--buffer y=0.1")[0], 819.0 / 8192.0));
    desk.refuses("--buffer y=1,70000", "value 2 is 70000.0, but the shader needs a 16-bit float");
    desk.write("y.npy", npy("'<f4'", "False", "(1,)", &2049_f32.to_le_bytes()));
    assert!(
        words(&desk.run("--buffer y=@y.npy")).contains("rounded the file's float32 to 16 bits")
    );
    desk.write("y.npy", npy("'>f2'", "False", "(1,)", &[0xc0, 0x00]));
    assert_eq!(desk.buffer("y", "--buffer y=@y.npy"), [-2.0]);
    let floats = super::increment("f32");
    floats.write("y.npy", std::fs::read(desk.path("y.npy")).unwrap());
    assert_eq!(floats.buffer("y", "--buffer y=@y.npy"), [-1.0]);
    desk.write("y.npy", npy("'<i4'", "False", "(1,)", &[0; 4]));
    desk.refuses("--buffer y=@y.npy", "astype(np.float16)");
    desk.write("y.bin", [0; 3]);
    desk.refuses("--buffer y=@y.bin", "2 bytes for each element");
    // Of so many, some would round up to the end of the range.
    for (range, end) in [("", 1.0), (":-2..-1", -1.0), (":1..3", 3.0)] {
        let all = desk.buffer("y", &format!("--buffer y=random:30000{range}"));
        let largest = all.into_iter().fold(f64::MIN, f64::max);
        assert!(largest < end && largest > end - 0.003, "{largest}");
    }
}

const MIXED: &str = "
    struct Element { tag: f16, mass: f32, at: vec3h }
    struct Params { a: f16, b: f16, c: f16 }
    var<immediate> params: Params;
    @group(0) @binding(1) var<uniform> shift: vec3h;
    override more: f16 = 0;";
const MIXED_BODY: &str =
    "y[i].tag *= params.b; y[i].mass += f32(params.c); y[i].at += shift + more;";
const MIXED_FLAGS: &str =
    "--buffer y=ramp:10 --set b=2h --set c=0.5 --set shift=1,2,3 --set more=10";
const MIXED_RESULT: [f64; 10] = [0.0, 1.5, 13.0, 15.0, 17.0, 10.0, 6.5, 18.0, 20.0, 22.0];

#[test]
fn structs_parameters_and_overrides_hold_halves() {
    let desk = desk(MIXED, MIXED_BODY);
    assert_eq!(desk.buffer("y", MIXED_FLAGS), MIXED_RESULT);
    let large = desk.run(&MIXED_FLAGS.replace("more=10", "more=1e5"));
    assert!(large.code == 1 && words(&large).contains("ends at 65504"), "{}", large.text());
    let wrong =
        desk.run(&format!("{MIXED_FLAGS} --expect y=0,1.5,13,15,17,10,6.5,18,21,22 --json"));
    let finding = &wrong.json()["findings"][0];
    assert_eq!(finding["line"], 13, "{}", wrong.text());
    assert!(
        words(&desk.run(&format!("{MIXED_FLAGS} --expect y=0,1.5,13,15,17,10,6.5,18,21,22")))
            .contains("`y[1].at.y` is 20, but should be 21")
    );
    assert_eq!(desk.run("--generate").code, 0);
}

#[test]
fn a_wrong_half_is_traced_to_its_own_write() {
    let desk = halves(
        "if i == 0u { y[0] = 5h; }\nif i == 1u { y[1] = y[2] + 2048h; debugPrintf(\"%f\", y[1]); }",
    );
    for (expected, line) in [("6,2048,1", 8), ("5,2049.5,1", 9)] {
        let ran = desk.run(&format!("--buffer y=0,0,1 --expect y={expected} --json"));
        assert_eq!(ran.json()["findings"][0]["line"], line, "{}", ran.text());
    }
    let text = words(&desk.run("--buffer y=0,0,1 --trace y[1]"));
    assert!(text.contains("y[2] = 1") && text.contains("2048.0") && !text.contains("5h"), "{text}");
    assert!(text.contains("1 + 2048 is 2049, which lost precision"), "{text}");
    assert_eq!(desk.run("--buffer y=0,0,1 --explain page.html").code, 0);
    let page = fs::read_to_string(desk.path("page.html")).unwrap();
    assert!(page.contains("3 \u{d7} f16") && page.contains("\"2048\""));
}

#[test]
fn an_overflow_past_65504_is_named() {
    for (body, message) in [
        ("y[i] = min(y[i] * y[i], 9h);", "`300.0 * 300.0` gives infinity"),
        ("y[i] = f16(f32(y[i]) * -300.0);", "`f16(-90000.0)` gives minus infinity"),
        ("y[i] = f16(u32(y[i]) << 8u);", "`f16(76800)` gives infinity"),
        ("y[i] = length(vec2h(y[i], 0));", "`length(300.0, 0.0)` gives infinity"),
    ] {
        let finding = &halves(body).run("--buffer y=1,300 --json").json()["findings"][0];
        assert_eq!(
            (&finding["code"], &finding["message"]),
            (&json!("invalid-arithmetic"), &json!(message))
        );
        assert!(finding["help"].as_str().unwrap().contains("65504"), "{finding}");
    }
    let safe = halves("y[i] = f16(sqrt(f32(y[i]) * f32(y[i])));").run("--buffer y=1,300 --json");
    assert_eq!(safe.json()["findings"], json!([]));
}

#[test]
fn a_mixture_of_widths_gets_advice() {
    for body in ["y[i] = y[i] * f32(i);", "var sum = 0.0; sum += y[i];", "let x: f32 = y[i];"] {
        let text = words(&halves(body).run("--buffer y=1"));
        assert!(text.contains("error[compile-error]") && text.contains("`f32(h)`"), "{text}");
    }
}

#[test]
fn a_constant_that_naga_cannot_fold_keeps_its_width() {
    let body = "const wide = mix(0, 1, 0.5); const one = 1h;
        y[0] = f16(wide) + mix(0h, 1h, 0.25) + mix(0, one, 0.125);";
    assert_eq!(halves(&format!("if i == 0u {{ {body} }}")).buffer("y", "--buffer y=0"), [0.875]);
}

#[test]
fn frexp_of_a_half_is_refused_by_name() {
    let text = words(&halves("y[i] = frexp(y[i]).fract;").run("--buffer y=3"));
    assert!(text.contains("error[unsupported]") && text.contains("`frexp` of an `f16`"), "{text}");
    assert_eq!(halves("y[i] = f16(frexp(f32(y[i])).fract);").buffer("y", "--buffer y=3"), [0.75]);
}

#[test]
#[ignore = "needs lavapipe"]
fn lavapipe_agrees_on_an_odd_length_and_on_parameters() {
    for (desk, flags, after) in [
        (halves("y[i] += 1h;"), "--buffer y=1,2048,3", &[2.0, 2048.0, 4.0][..]),
        (desk(MIXED, MIXED_BODY), MIXED_FLAGS, &MIXED_RESULT),
    ] {
        let both = Ran::of(&mut desk.command(&format!("{flags} --device gpu --json"))).json();
        assert_eq!(
            (both["devices"].as_array().unwrap().len(), &both["differences"]),
            (2, &json!([]))
        );
        assert_eq!(numbers(&both["buffers"]["y"]), after);
    }
}
