//! Reads a PNG of any colour type and depth.

use std::io::Cursor;

use png::{BitDepth, ColorType, Transformations};

/// The most pixels in an image that is read: 4096 x 4096.
pub const MOST_PIXELS: u64 = 1 << 24;

/// A decoded PNG.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// Its width and height.
    pub size: [u32; 2],
    /// The level of full intensity: 255 or 65,535.
    pub full: u16,
    /// Red, green, blue and alpha, row after row from the top.
    pub pixels: Vec<[u16; 4]>,
}

/// Why a file is no usable image. Each reads as the end of a sentence about the file.
#[derive(Debug, thiserror::Error)]
pub enum NotRead {
    /// It is in another format.
    #[error("is {0}, not a PNG; export it as PNG")]
    OtherFormat(&'static str),
    /// It has too many pixels.
    #[error("is {0} x {1}, which is past the limit of {MOST_PIXELS} pixels; scale it down")]
    TooLarge(u32, u32),
    /// It starts as a PNG, and goes wrong.
    #[error("is a damaged or unfinished PNG ({0}); export it again")]
    Damaged(#[from] png::DecodingError),
}

/// Decodes a PNG. Levels are taken as they are, with no gamma or colour profile applied.
pub fn read_png(bytes: &[u8]) -> Result<Image, NotRead> {
    if !bytes.starts_with(b"\x89PNG") {
        return Err(NotRead::OtherFormat(other_format(bytes)));
    }
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info()?.size();
    let too_large = NotRead::TooLarge(width, height);
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(too_large);
    }
    let mut reader = decoder.read_info()?;
    let mut raw = vec![0; reader.output_buffer_size().ok_or(too_large)?];
    let frame = reader.next_frame(&mut raw)?;
    let deep = frame.bit_depth == BitDepth::Sixteen;
    let (full, level_bytes) = if deep { (u16::MAX, 2) } else { (255, 1) };
    let pixel = |bytes: &[u8]| {
        let level = |i: usize| match deep {
            true => u16::from_be_bytes([bytes[2 * i], bytes[2 * i + 1]]),
            false => bytes[i].into(),
        };
        match frame.color_type {
            ColorType::Rgba => [level(0), level(1), level(2), level(3)],
            ColorType::Rgb => [level(0), level(1), level(2), full],
            ColorType::GrayscaleAlpha => [level(0), level(0), level(0), level(1)],
            ColorType::Grayscale | ColorType::Indexed => [level(0), level(0), level(0), full],
        }
    };
    let pixels = raw[..frame.buffer_size()].chunks_exact(frame.color_type.samples() * level_bytes);
    Ok(Image { size: [frame.width, frame.height], full, pixels: pixels.map(pixel).collect() })
}

fn other_format(bytes: &[u8]) -> &'static str {
    const SIGNATURES: [(usize, &[u8], &str); 13] = [
        (0, b"\xff\xd8\xff", "a JPEG image"),
        (0, b"GIF8", "a GIF image"),
        (0, b"BM", "a BMP image"),
        (0, b"II*\0", "a TIFF image"),
        (0, b"MM\0*", "a TIFF image"),
        (8, b"WEBP", "a WebP image"),
        (4, b"ftyp", "a HEIC or AVIF image"),
        (0, b"v/1\x01", "an OpenEXR image"),
        (0, b"#?RADIANCE", "a Radiance HDR image"),
        (0, b"DDS ", "a DDS texture"),
        (1, b"KTX", "a KTX texture"),
        (0, b"8BPS", "a Photoshop document"),
        (0, b"version https://git-lfs", "a Git LFS pointer"),
    ];
    let known = SIGNATURES
        .iter()
        .find(|(at, mark, _)| bytes.get(*at..).is_some_and(|rest| rest.starts_with(mark)));
    match known {
        Some((.., name)) => name,
        None if bytes.is_empty() => "an empty file",
        None => "some other kind of file",
    }
}
