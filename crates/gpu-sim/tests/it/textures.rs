//! Texture formats, sampling, and the findings on texels.

use gpu_sim::{Fault, Options};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat as F, TextureUsages as Usage, TextureViewDimension as Dimension};

use crate::gpu::{Gpu, code};

fn texture(
    gpu: &Gpu,
    format: F,
    dimension: Dimension,
    size: [u32; 3],
    levels: u32,
    usage: Usage,
) -> wgpu::TextureView {
    // No 16-bit or 32-bit float made of these bytes is infinite or NaN.
    let mut rng = fastrand::Rng::with_seed(3);
    let mask = if format!("{format:?}").to_lowercase().contains("float") { 0x9b } else { 0xff };
    let bytes: Vec<_> = (0..1 << 15).map(|_| rng.u8(..) & mask).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size[0], height: size[1], depth_or_array_layers: size[2] },
        mip_level_count: levels,
        sample_count: 1,
        dimension: dimension.compatible_texture_dimension(),
        format,
        usage: usage | Usage::COPY_SRC,
        ..plain()
    };
    let texture =
        gpu.device.create_texture_with_data(&gpu.queue, &descriptor, Default::default(), &bytes);
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(dimension),
        ..Default::default()
    })
}

fn plain() -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 8, height: 8, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: F::Rgba8Unorm,
        usage: Usage::TEXTURE_BINDING
            | Usage::RENDER_ATTACHMENT
            | Usage::COPY_SRC
            | Usage::COPY_DST,
        texture_binding_view_dimension: None,
        view_formats: &[],
    }
}

/// Evaluates an expression of the texture `t`, and maybe the sampler `s`, in 64 invocations. `at`
/// is from -1 to 2 and never near the edge or the middle of a texel.
fn evaluate(
    gpu: &Gpu,
    ty: &str,
    view: &wgpu::TextureView,
    sampler: Option<&wgpu::SamplerDescriptor>,
    expression: &str,
) -> Vec<f32> {
    let comparison = if sampler.is_some_and(|s| s.compare.is_some()) { "_comparison" } else { "" };
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> y: array<vec4f>;
        @group(0) @binding(1) var t: {ty};
        @group(0) @binding(2) var s: sampler{comparison};
        @compute @workgroup_size(8, 8)
        fn main(@builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) l: u32) {{
            let at = (vec3f((l * vec3u(7, 13, 29) + vec3u(0, 5, 11)) % 48u) + vec3f(0.3, 0.5, 0.7)) / 16.0 - 1.0;
            y[l] = vec4f({expression});
        }}"
    );
    let (y, sampler) = (gpu.buffer(&[0; 256]), sampler.map(|s| gpu.device.create_sampler(s)));
    let mut resources = vec![y.as_entire_binding(), TextureView(view)];
    resources.extend(sampler.as_ref().map(Sampler));
    assert_eq!(gpu.dispatch(&gpu.pipeline(&source), [1; 3], &resources).findings, []);
    gpu.read(&y).into_iter().map(f32::from_bits).collect()
}

fn difference(what: String, tolerance: f32, [ours, theirs]: [Vec<f32>; 2]) -> Option<String> {
    let differs = |&i: &usize| {
        !approx::relative_eq!(ours[i], theirs[i], epsilon = tolerance, max_relative = tolerance)
    };
    (0..ours.len()).find(differs).map(|i| format!("{what}: {} and {} at {i}", ours[i], theirs[i]))
}

fn scalar(format: F) -> &'static str {
    match format.sample_type(None, None) {
        Some(wgpu::TextureSampleType::Uint) => "u32",
        Some(wgpu::TextureSampleType::Sint) => "i32",
        _ => "f32",
    }
}

#[test]
#[ignore = "needs lavapipe"]
fn every_format_is_read_and_written_as_lavapipe_does() {
    use F::*;
    let stored = [
        R8Unorm,
        R8Snorm,
        R8Uint,
        R8Sint,
        Rg8Unorm,
        Rg8Snorm,
        Rg8Uint,
        Rg8Sint,
        Rgba8Unorm,
        Rgba8Snorm,
        Rgba8Uint,
        Rgba8Sint,
        R16Uint,
        R16Sint,
        R16Float,
        R16Unorm,
        R16Snorm,
        Rg16Uint,
        Rg16Sint,
        Rg16Float,
        Rg16Unorm,
        Rg16Snorm,
        Rgba16Uint,
        Rgba16Sint,
        Rgba16Float,
        Rgba16Unorm,
        Rgba16Snorm,
        R32Uint,
        R32Sint,
        R32Float,
        Rg32Uint,
        Rg32Sint,
        Rg32Float,
        Rgba32Uint,
        Rgba32Sint,
        Rgba32Float,
        Rgb10a2Unorm,
        Rgb10a2Uint,
        Rg11b10Ufloat,
    ];
    let only_read = [Rgba8UnormSrgb, Bgra8Unorm, Bgra8UnormSrgb, Rgb9e5Ufloat];
    let (gpus, mut failures) = ([Gpu::simulator(), Gpu::lavapipe()], Vec::new());
    for (format, store) in
        stored.map(|f| (f, true)).into_iter().chain(only_read.map(|f| (f, false)))
    {
        let results = gpus.each_ref().map(|gpu| {
            let usage = if store { Usage::STORAGE_BINDING } else { Usage::empty() };
            let view = texture(gpu, format, Dimension::D2, [8, 8, 1], 1, usage | Usage::TEXTURE_BINDING);
            let (name, scalar) = (format!("{format:?}").to_lowercase(), scalar(format));
            // Half the texels are overwritten, with values that no format has to round or clamp
            // to an integer's range.
            let source = format!(
                "@group(0) @binding(0) var t: texture_storage_2d<{name}, write>;
                @compute @workgroup_size(8, 4) fn main(@builtin(local_invocation_id) id: vec3u) {{
                    let value = vec4f(f32(id.x) * 0.375 - 1.125, f32(id.y) * 0.3125, 3.0, f32(id.x) * 0.4375);
                    textureStore(t, id.xy, vec4<{scalar}>(value));
                }}"
            );
            if store {
                gpu.dispatch(&gpu.pipeline(&source), [1; 3], &[TextureView(&view)]);
            }
            evaluate(gpu, &format!("texture_2d<{scalar}>"), &view, None, "textureLoad(t, id.xy, 0)")
        });
        // lavapipe approximates the sRGB curve.
        let tolerance = if format == format.remove_srgb_suffix() { 1e-6 } else { 1.0 / 255.0 };
        failures.extend(difference(format!("{format:?}"), tolerance, results));
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
#[ignore = "needs lavapipe"]
fn sampling_agrees_with_lavapipe() {
    use wgpu::AddressMode::{ClampToEdge, MirrorRepeat, Repeat};
    let flat = ("texture_2d<f32>", Dimension::D2, [8, 4, 1], 3);
    let layers = ("texture_2d_array<f32>", Dimension::D2Array, [8, 4, 3], 2);
    let volume = ("texture_3d<f32>", Dimension::D3, [8, 4, 4], 2);
    let cubes = ("texture_cube_array<f32>", Dimension::CubeArray, [8, 8, 12], 1);
    let depth = ("texture_depth_2d", Dimension::D2, [8, 4, 1], 1);
    let cases = [
        (flat, "textureSampleLevel(t, s, at.xy, f32(l % 8u) * 0.375 - 0.1)"),
        (flat, "textureSampleLevel(t, s, at.xy, 0.0, vec2i(1, -2))"),
        (flat, "textureSampleGrad(t, s, at.xy, vec2f(0.25, 0.0), vec2f(0.0, 0.125))"),
        (flat, "textureSampleBaseClampToEdge(t, s, at.xy)"),
        (flat, "textureGather(1, t, s, at.xy) + textureLoad(t, id.xy % 2u, 1)"),
        (
            layers,
            "textureSampleLevel(t, s, at.xy, l % 4u, 1.0) + vec4f(vec4u(textureDimensions(t, 1), textureNumLayers(t), textureNumLevels(t)))",
        ),
        (
            volume,
            "textureSampleLevel(t, s, at, 0.0) + textureLoad(t, vec3u(id.x, 1, id.y / 2u), 0)",
        ),
        (cubes, "textureSampleLevel(t, s, (at - 0.5) * vec3f(1, 0.55, 0.3), l % 2u, 0.0)"),
        (
            cubes,
            "textureSampleLevel(t, s, (at - 0.5) * vec3f(0.2, 0.55, 1), 1, 0.0) * f32(textureNumLayers(t))",
        ),
        (
            depth,
            "textureSampleCompareLevel(t, s, at.xy, 0.5) + textureGatherCompare(t, s, at.xy, 0.3)",
        ),
    ];
    let (gpus, mut failures) = ([Gpu::simulator(), Gpu::lavapipe()], Vec::new());
    for (u, v, linear) in [
        (ClampToEdge, Repeat, true),
        (Repeat, MirrorRepeat, false),
        (MirrorRepeat, ClampToEdge, true),
    ] {
        for ((ty, dimension, size, levels), expression) in cases {
            let filter = if linear { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
            let is_depth = ty.contains("depth");
            let sampler = wgpu::SamplerDescriptor {
                address_mode_u: u,
                address_mode_v: v,
                address_mode_w: u,
                mag_filter: filter,
                min_filter: filter,
                mipmap_filter: if linear {
                    wgpu::MipmapFilterMode::Linear
                } else {
                    wgpu::MipmapFilterMode::Nearest
                },
                compare: is_depth.then_some(wgpu::CompareFunction::Less),
                ..Default::default()
            };
            let results = gpus.each_ref().map(|gpu| {
                let format = if is_depth { F::Depth16Unorm } else { F::Rgba16Unorm };
                let view = texture(gpu, format, dimension, size, levels, Usage::TEXTURE_BINDING);
                evaluate(gpu, ty, &view, Some(&sampler), expression)
            });
            failures.extend(difference(format!("{expression} with {u:?}"), 1.0 / 255.0, results));
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_texture_can_be_cleared_copied_and_filtered() {
    let gpu = Gpu::simulator();
    let [red, half] = [(); 2].map(|()| gpu.device.create_texture(&plain()));
    gpu.submit(|encoder| {
        let clear = wgpu::RenderPassColorAttachment {
            view: &red.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::RED),
                store: wgpu::StoreOp::Store,
            },
        };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(clear)],
            ..Default::default()
        });
        let size = wgpu::Extent3d { width: 4, ..red.size() };
        encoder.copy_texture_to_texture(red.as_image_copy(), half.as_image_copy(), size);
    });
    let sampler =
        wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() };
    let expression = "textureSampleLevel(t, s, vec2f((3.5 + f32(l) / 4.0) / 8.0, 0.9), 0.0)";
    let y = evaluate(
        &gpu,
        "texture_2d<f32>",
        &half.create_view(&Default::default()),
        Some(&sampler),
        expression,
    );
    assert_eq!(y[..8], [1.0, 0.0, 0.0, 1.0, 0.75, 0.0, 0.0, 0.75]);
    assert_eq!([y[8], y[12], y[16]], [0.5, 0.25, 0.0]);
}

fn run_on_image(body: &str) -> gpu_sim::Report {
    let gpu = Gpu::with(Options { keep_written: true, ..Options::default() });
    let view = texture(
        &gpu,
        F::R32Uint,
        Dimension::D2,
        [8, 5, 1],
        1,
        Usage::STORAGE_BINDING | Usage::STORAGE_ATOMIC,
    );
    let access = if body.contains("Atomic") { "atomic" } else { "read_write" };
    let source = format!(
        "@group(0) @binding(0) var t: texture_storage_2d<r32uint, {access}>;
        @compute @workgroup_size(8, 5) fn main(@builtin(local_invocation_id) id: vec3u) {{ {body} }}"
    );
    gpu.dispatch(&gpu.pipeline(&source), [1; 3], &[TextureView(&view)])
}

#[test]
fn a_texel_outside_its_texture_is_named() {
    let report = run_on_image("textureStore(t, vec2i(id.xy) - vec2i(0, 1), vec4u(id.x));");
    let Fault::OutOfBounds { index, length, .. } = &report.findings[0].fault else {
        panic!("{report:?}")
    };
    assert_eq!((&index[..], &length[..], report.findings[0].count), (&[0, -1][..], &[8, 5][..], 8));
    assert_eq!(report.written, Vec::from_iter((0..32).map(|i| i % 8)));
}

#[test]
fn only_a_texture_barrier_orders_texels() {
    let flip = |barrier| {
        run_on_image(&format!("let v = textureLoad(t, vec2u(id.x, 4u - id.y)); {barrier}(); textureStore(t, id.xy, v);")).findings
    };
    assert_eq!(flip("textureBarrier"), []);
    let findings = flip("storageBarrier");
    assert_eq!(findings.iter().map(|f| code(&f.fault)).collect::<Vec<_>>(), ["data-race"]);
    assert!(matches!(&findings[0].fault, Fault::DataRace { path, .. } if path == "(0, 0)"));
}

#[test]
fn atomics_on_a_texel_do_not_race() {
    let report = run_on_image("textureAtomicOr(t, vec2u(1, 1), 1u << (id.x + 8u * id.y));");
    assert_eq!((report.findings, report.written), (vec![], vec![u32::MAX]));
}
