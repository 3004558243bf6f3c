//! The `--device` rules.

use serde_json::json;

use super::{Desk, increment, numbers, textures};
use crate::support::Ran;

#[test]
fn asking_for_a_gpu_that_is_not_there_is_an_error() {
    for device in ["gpu", "gpu-only"] {
        increment("u32").refuses(&format!("--buffer y=1 --device {device}"), "no GPU adapter");
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn a_clean_kernel_runs_on_both_devices_and_they_agree() {
    let both = Ran::of(&mut increment("u32").command("--buffer y=1,2 --device gpu --json")).json();
    assert_eq!(both["devices"].as_array().unwrap().len(), 2);
    assert_eq!(
        (numbers(&both["buffers"]["y"]), &both["differences"]),
        (vec![2.0, 3.0], &json!([]))
    );
    let invert = Desk::new("invert.wgsl", textures::INVERT);
    let image = Ran::of(&mut invert.command("--generate --device gpu --json")).json();
    assert_eq!(image["differences"], json!([]));
    let alone = Ran::of(&mut increment("u32").command("--buffer y=1,2 --device gpu-only")).stdout;
    assert!(alone.contains("y = 2, 3") && alone.contains("nothing checked for races"), "{alone}");
}

#[test]
#[ignore = "needs lavapipe"]
fn a_kernel_that_never_ends_stays_on_the_simulator() {
    let desk = Desk::new("loop.wgsl", include_str!("../../mistakes/loop-never-ends.wgsl"));
    let json = Ran::of(&mut desk.command("--buffer y=zeros:2 --device gpu --json")).json();
    assert_eq!(json["findings"][0]["code"], "step-limit");
    assert_eq!(json["devices"], json!(["simulator"]));
}
