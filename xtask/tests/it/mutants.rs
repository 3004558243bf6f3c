//! The mutants with which the lessons and own exercises are tried.

use checker::mutants::all;
use gpu_shader::Language;

use crate::support::squeezed;

#[test]
fn each_kind_of_mutant_is_made() {
    let code = "var<workgroup> c: atomic<u32>;
        fn f() {
            if x >= w || y >= h { return; } // if a < b {
            workgroupBarrier();
            let slot = atomicAdd(&c, 1u);
        }\n";
    let made: Vec<_> = all(code, Language::Wgsl)
        .iter()
        .map(|m| format!("{}\n  {}\n", m.name, squeezed(&m.text)))
        .collect();
    expect_test::expect![[r#"
        no guard `x >= w`
          var<workgroup> c: atomic<u32>; fn f() { if false || y >= h { return; } workgroupBarrier(); let slot = atomicAdd(&c, 1u); }
        no guard `y >= h`
          var<workgroup> c: atomic<u32>; fn f() { if x >= w || false { return; } workgroupBarrier(); let slot = atomicAdd(&c, 1u); }
        no `workgroupBarrier()` before `let slot = atomicAdd(&c, 1u);`
          var<workgroup> c: atomic<u32>; fn f() { if x >= w || y >= h { return; } let slot = atomicAdd(&c, 1u); }
        `>` for `>=` in `if x >= w || y >= h { return; }`
          var<workgroup> c: atomic<u32>; fn f() { if x > w || y >= h { return; } workgroupBarrier(); let slot = atomicAdd(&c, 1u); }
        `>` for `>=` in `if x >= w || y >= h { return; }`, again 1
          var<workgroup> c: atomic<u32>; fn f() { if x >= w || y > h { return; } workgroupBarrier(); let slot = atomicAdd(&c, 1u); }
        a read and a write for `atomicAdd(&c, 1u)`
          var<workgroup> c: atomic<u32>; fn f() { if x >= w || y >= h { return; } workgroupBarrier();let old_161 = atomicLoad(&c); atomicStore(&c, old_161 + (1u)); let slot = old_161; }
        no atomics
          var<workgroup> c: u32; fn f() { if x >= w || y >= h { return; } workgroupBarrier();let old_161 = c ; c = old_161 + (1u) ; let slot = old_161; }
    "#]].assert_eq(&made.concat());
}

#[test]
fn any_layout_comment_or_letter_is_taken() {
    let code = "/* if é < 1 { */ fn f() { if(größe>=n) { return; } if a<b {} workgroupBarrier(); }";
    let names: Vec<_> = all(code, Language::Wgsl).into_iter().map(|mutant| mutant.name).collect();
    assert_eq!(names[..2], ["no guard `größe>=n`", "no guard `a<b`"]);
    assert_eq!(names[2], "no `workgroupBarrier()` before ``");
    assert!(names[3].starts_with("`>` for `>=` in `fn f() {") && names.len() == 4, "{names:?}");
    for cut in (0..code.len()).filter(|&cut| code.is_char_boundary(cut)) {
        assert!(all(&code[..cut], Language::Wgsl).len() <= 5);
    }
}
