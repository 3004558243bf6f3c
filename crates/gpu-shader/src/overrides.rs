//! Constants that the host may choose: WGSL's overrides and GLSL's specialisation constants.

use naga::{Module, Scalar};

/// The values that a host gives to such constants. Names that a shader lacks are ignored.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    /// Values by name.
    pub named: Vec<(String, f64)>,
    /// The value of any other constant that has no default.
    pub fallback: Option<f64>,
}

/// One such constant of a kernel.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    /// Its name in the text.
    pub name: String,
    /// Its type.
    pub scalar: Scalar,
    /// The value that it was given, unless it keeps its default.
    pub value: Option<f64>,
    /// What a pipeline calls it. GLSL's have no key: their values are compiled in.
    key: Option<String>,
}

impl Overrides {
    fn get(&self, name: &str) -> Option<f64> {
        self.named.iter().rfind(|(given, _)| given == name).map(|&(_, value)| value)
    }

    pub(crate) fn of_module(&self, module: &Module) -> Vec<Override> {
        let each = module.overrides.iter().filter_map(|(_, declared)| {
            let name = declared.name.clone()?;
            Some(Override {
                scalar: module.types[declared.ty].inner.scalar()?,
                value: self.get(&name).or(self.fallback.filter(|_| declared.init.is_none())),
                key: Some(declared.id.map_or(name.clone(), |id| id.to_string())),
                name,
            })
        });
        each.collect()
    }

    pub(crate) fn of_glsl(&self, type_name: &str, name: &str) -> Override {
        let scalar = match type_name {
            "bool" => Scalar::BOOL,
            "int" => Scalar::I32,
            "uint" => Scalar::U32,
            _ => Scalar::F32,
        };
        Override { name: name.into(), scalar, value: self.get(name), key: None }
    }
}

impl Override {
    /// Its entry in `wgpu::PipelineCompilationOptions::constants`, if it needs one.
    pub fn constant(&self) -> Option<(&str, f64)> {
        self.key.as_deref().zip(self.value)
    }

    pub(crate) fn glsl_literal(&self) -> Option<String> {
        self.value.map(|value| match self.scalar {
            Scalar::BOOL => (value != 0.0).to_string(),
            Scalar::I32 => (value as i32).to_string(),
            Scalar::U32 => format!("{}u", value as u32),
            _ => format!("{value:?}"),
        })
    }
}
