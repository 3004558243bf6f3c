//! Counts the numbers in a type.

use gpu_shader::Layout;
use gpu_shader::naga::Scalar;
use gpu_shader::plain_text::counted;

/// The numbers in a type. A runtime-sized array counts as one element.
pub(crate) fn count(layout: &Layout) -> usize {
    match layout {
        Layout::Array { element, count: length, .. } => {
            length.unwrap_or(1) as usize * count(element)
        }
        Layout::Struct { fields, .. } => fields.iter().map(|field| count(&field.layout)).sum(),
        _ => layout.scalars().len(),
    }
}

/// The numbers before a type's runtime-sized array, or 0 if it has none.
pub(crate) fn count_before(declared: &Layout) -> usize {
    declared.runtime_array().map_or(0, |(_, element, _)| count(declared) - count(element))
}

/// The types of a type's numbers, with each array counted as one element.
pub(crate) fn kinds(layout: &Layout) -> Vec<Scalar> {
    match layout {
        Layout::Array { element, .. } => kinds(element),
        Layout::Struct { fields, .. } => fields.iter().flat_map(|it| kinds(&it.layout)).collect(),
        _ => layout.scalars().iter().map(|&(_, scalar)| scalar).collect(),
    }
}

/// Whether every number in a type has 32 bits, or is an `f16`.
pub(crate) fn is_supported(layout: &Layout) -> bool {
    kinds(layout).into_iter().all(|scalar| scalar.width == 4 || scalar == Scalar::F16)
}

/// The bytes of a type whose arrays all have lengths.
pub(crate) fn size(layout: &Layout) -> u32 {
    let Layout::Struct { fields, .. } = layout else { return layout.size() };
    fields.iter().map(|field| field.offset + size(&field.layout)).fold(layout.size(), u32::max)
}

/// `1 number` or `3 numbers`.
pub(crate) fn numbers(count: usize) -> String {
    counted(count as u64, "number")
}
