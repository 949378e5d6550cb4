//! Turns the bytes of a text file into text: UTF-8, UTF-16 or Windows-1252.
//!
//! Binary files, and legacy encodings of other scripts, are refused rather than printed as noise.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{Problem, limits, signature};

/// How many bytes a guess looks at.
const SAMPLE: usize = 64 << 10;
const SAVE_AS_UTF8: &str = "Save it again from your spreadsheet program as \"CSV UTF-8\".";

/// The file's text, without a byte-order mark.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    signature::expect_text(bytes)?;
    if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
        return Err(Problem::new("the file is saved as UTF-32").hint(SAVE_AS_UTF8));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (unmarked(bytes), 0));
    let bytes = &bytes[mark..];
    let text = match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => text,
        None if is_binary(bytes) && mark == 0 => return Err(binary()),
        None if encoding == UTF_8 => legacy(bytes)?,
        None => {
            let message = "the file is saved as UTF-16, and is damaged or cut short";
            return Err(Problem::new(message).hint(SAVE_AS_UTF8));
        }
    };
    if is_binary(text.as_bytes()) {
        return Err(binary());
    }
    if text.len() > limits::BYTES {
        return Err(limits::too_large("the file's text is"));
    }
    Ok(text)
}

/// UTF-16 without a mark shows in its zero bytes, which all fall on one side of their pairs.
fn unmarked(bytes: &[u8]) -> &'static Encoding {
    let sample = &bytes[..bytes.len().min(4096)];
    let zeros = |side| {
        let bytes = sample.iter().skip(side).step_by(2);
        bytes.filter(|&&byte| byte == 0).count()
    };
    let most = |many: usize, few: usize| many >= 2 && many * 16 > sample.len() && many > few * 8;
    match (zeros(0), zeros(1)) {
        (even, odd) if most(odd, even) => UTF_16LE,
        (even, odd) if most(even, odd) => UTF_16BE,
        _ => UTF_8,
    }
}

pub fn is_binary(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(4096)];
    let is_control = |byte: &&u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    let controls = sample.iter().filter(is_control).count();
    controls > 2 && controls * 20 > sample.len()
}

fn binary() -> Problem {
    Problem::new("this is a binary file, not a CSV or TSV file").hint(signature::SAVE_AS)
}

/// Text that is not valid UTF-8: Windows-1252, or UTF-8 with a little of that pasted in.
fn legacy(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let first_fault = Encoding::utf8_valid_up_to(bytes);
    let sample = &bytes[first_fault.saturating_sub(SAMPLE)..bytes.len().min(first_fault + SAMPLE)];
    let (utf8, other): (Vec<&[u8]>, Vec<&[u8]>) = (sample.split(u8::is_ascii))
        .filter(|run| !run.is_empty())
        .partition(|run| str::from_utf8(run).is_ok());
    if !is_western(&other) {
        let message = "the file's encoding is not UTF-8, UTF-16 or Windows-1252, \
            so its letters would print wrongly";
        return Err(Problem::new(message).hint(SAVE_AS_UTF8));
    }
    // A few pairs of Windows-1252, such as `ß“`, are valid UTF-8 by chance.
    if utf8.len() >= other.len() {
        return mixed(bytes).map(Cow::Owned);
    }
    Ok(WINDOWS_1252.decode_without_bom_handling(bytes).0)
}

fn mixed(bytes: &[u8]) -> Result<String, Problem> {
    let mut text = String::with_capacity(bytes.len());
    for (strays, chunk) in bytes.utf8_chunks().enumerate() {
        if strays > SAMPLE {
            let message = "the file mixes UTF-8 with another encoding";
            return Err(Problem::new(message).hint(SAVE_AS_UTF8));
        }
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    Ok(text)
}

/// Western text has its accents among plain letters. Other scripts make whole words of high
/// bytes, or use the five that Windows-1252 leaves out. `runs` are the stretches of high bytes.
fn is_western(runs: &[&[u8]]) -> bool {
    let (mut high, mut in_words) = (0, 0);
    for run in runs {
        high += run.len();
        // A row of bullets or dashes is no word.
        if run.windows(2).filter(|pair| pair[0] != pair[1]).count() >= 3 {
            in_words += run.len();
        }
    }
    let is_unused = |byte: &u8| matches!(byte, 0x81 | 0x8D | 0x8F | 0x90 | 0x9D);
    in_words * 2 <= high && !runs.iter().any(|run| run.iter().any(is_unused))
}
