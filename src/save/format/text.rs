//! A save as text: RON, after a comment that names the format.

use ron::{Options, extensions::Extensions, ser::PrettyConfig, value::RawValue};
use serde::Deserialize;

use super::error::SaveError;
use crate::save::data::{Save, VERSION};

const HEADER: &str = "// bevy_tactical_movement save, format";

fn options() -> Options {
    Options::default()
        .with_default_extension(Extensions::UNWRAP_NEWTYPES | Extensions::IMPLICIT_SOME)
}

pub fn write(save: &Save) -> Result<String, SaveError> {
    // A line for each component, and for each row of cells.
    let layout = PrettyConfig::new().depth_limit(4).indentor("\t").new_line("\n");
    let text = options().to_string_pretty(save, layout);
    let text = text.map_err(|error| SaveError::Unwritable(error.to_string()))?;
    Ok(format!("{HEADER} {VERSION}\n{text}\n"))
}

pub fn version(text: &str) -> Result<u32, SaveError> {
    let header = without_bom(text).trim_start().lines().next().unwrap_or_default().to_lowercase();
    header.strip_prefix(HEADER).and_then(|it| it.trim().parse().ok()).ok_or(SaveError::NotASave)
}

pub fn read(text: &str) -> Result<Save, SaveError> {
    parse(text, &options())
}

pub fn parse<'a, T: Deserialize<'a>>(text: &'a str, options: &Options) -> Result<T, SaveError> {
    options.from_str(without_bom(text)).map_err(|error| SaveError::Syntax {
        line: error.span.start.line,
        message: match error.span.end.line >= text.trim_end().lines().count() {
            true => "the save ends too soon".into(),
            false => error.code.to_string(),
        },
    })
}

fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

/// An error on the line where `part` first appears.
pub fn error_at(text: &str, part: &str, message: impl Into<String>) -> SaveError {
    error_after(&text[..text.find(part).unwrap_or_default()], message.into())
}

/// An error in a value that was kept as text, under its type's path.
pub fn error_in(text: &str, (path, value): (&str, &RawValue), error: ron::Error) -> SaveError {
    if let ron::Error::MissingStructField { .. } = error {
        return SaveError::Incomplete(path.into());
    }
    let is_this_one = |&at: &usize| {
        let rest = text[at + path.len()..].trim_start_matches(['"', ':']);
        rest.trim_start().starts_with(value.get_ron().trim())
    };
    let at = text.match_indices(path).map(|(at, _)| at).find(is_this_one);
    error_after(&text[..at.unwrap_or_default()], error.to_string().replace(" (stack: )", ""))
}

fn error_after(before: &str, message: String) -> SaveError {
    SaveError::Syntax { line: before.matches('\n').count() + 1, message }
}
