//! Writes pictures as PNG and animated PNG.

use png::{ColorType, Compression, Encoder, EncodingError};

use crate::{Picture, height};

/// Frames shown in a second.
const FRAME_RATE: u16 = 10;

/// The bytes of a PNG file.
pub fn png(picture: &Picture) -> Result<Vec<u8>, EncodingError> {
    animation(std::slice::from_ref(picture))
}

/// The bytes of a PNG file that loops through `frames`, which must have one size.
pub fn animation(frames: &[Picture]) -> Result<Vec<u8>, EncodingError> {
    let (width, height) = frames.first().map_or((0, 0), |first| (first.width, height(first)));
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, width, height);
    encoder.set_color(ColorType::Rgba);
    encoder.set_compression(Compression::Fastest);
    if frames.len() > 1 {
        encoder.set_animated(frames.len() as u32, 0)?;
        encoder.set_frame_delay(1, FRAME_RATE)?;
    }
    let mut writer = encoder.write_header()?;
    for frame in frames {
        writer.write_image_data(frame.pixels.as_flattened())?;
    }
    writer.finish()?;
    Ok(bytes)
}
