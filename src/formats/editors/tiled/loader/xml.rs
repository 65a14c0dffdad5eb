//! Tiled's XML as a tree that borrows from the file.

use std::{borrow::Cow, ops::Range, str::FromStr};

use bevy::math::{UVec2, uvec2};
use quick_xml::{
    Reader, XmlVersion,
    escape::unescape,
    events::{BytesStart, Event},
};

use crate::formats::{FileFault, FileLimit};

pub struct Element<'a> {
    file: &'a [u8],
    /// Where all of it is in the file.
    pub outer: Range<usize>,
    tag: BytesStart<'a>,
    /// Where the tag's name and attributes are in the file.
    span: Range<usize>,
    /// Where its closing tag begins.
    pub end: usize,
    /// Its first text, which is the only one that the loader reads.
    pub text: Option<Cow<'a, str>>,
    pub children: Vec<Element<'a>>,
}

/// Bytes to put in place of part of a file.
pub type Edit = (Range<usize>, Vec<u8>);

impl<'a> Element<'a> {
    /// The root of a file.
    pub fn parse(file: &'a [u8]) -> Result<Self, FileFault> {
        // The reader would skip one without counting it.
        let file = without_bom(file);
        let mut reader = Reader::from_reader(file);
        let (mut open, mut count) = (Vec::<Self>::new(), 0_usize);
        // The reader splits a text at each `&amp;`, and the loader does not.
        let mut text_start = None;
        loop {
            let before = reader.buffer_position() as usize;
            let event = reader.read_event();
            let position = reader.buffer_position() as usize;
            if matches!(event, Ok(Event::Text(_) | Event::GeneralRef(_))) {
                text_start.get_or_insert(before);
                continue;
            } else if let Some(start) = text_start.take()
                && let Some(Self { text: first @ None, .. }) = open.last_mut()
            {
                *first = str::from_utf8(&file[start..before]).ok().and_then(|it| unescape(it).ok());
            }
            let fault = |cause: &dyn std::fmt::Display| {
                let breaks = file.iter().take(position).filter(|&&byte| byte == b'\n').count();
                FileFault::Unreadable(format!("line {}: {cause}", breaks + 1))
            };
            let new = |tag: BytesStart<'a>, closer: &str| {
                let end = position - closer.len();
                let span = end - tag.len()..end;
                let outer = span.start - 1..position;
                Self { file, outer, span, tag, end, text: None, children: Vec::new() }
            };
            let closed = match event.map_err(|error| fault(&error))? {
                Event::Start(tag) => {
                    open.push(new(tag, ">"));
                    FileLimit::Depth.check(open.len())?;
                    continue;
                }
                Event::Empty(tag) => new(tag, "/>"),
                Event::End(_) => {
                    let element = open.pop().ok_or_else(|| fault(&"a tag closes nothing"))?;
                    let end = file[..position].iter().rposition(|&byte| byte == b'<');
                    let outer = element.outer.start..position;
                    Self { outer, end: end.unwrap_or_default(), ..element }
                }
                Event::Eof => return Err(fault(&"the file ends too soon")),
                Event::CData(text) => {
                    if let Some(parent) = open.last_mut() {
                        parent.text.get_or_insert(text.into_inner());
                    }
                    continue;
                }
                _ => continue,
            };
            count += 1;
            FileLimit::Elements.check(count)?;
            match open.last_mut() {
                Some(parent) => parent.children.push(closed),
                None => return Ok(closed),
            }
        }
    }

    pub fn bytes(&self) -> &'a [u8] {
        &self.file[self.outer.clone()]
    }

    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// Those that are well formed. The loader refuses the others.
    pub fn attributes(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        self.tag.attributes().map_while(Result::ok).filter_map(|attribute| {
            let value = attribute.normalized_value(XmlVersion::Explicit1_0).ok()?;
            Some((attribute.key.local_name().into_inner(), value))
        })
    }

    pub fn get(&self, key: &str) -> Option<Cow<'_, str>> {
        self.attributes().find(|(its, _)| *its == key).map(|(_, value)| value)
    }

    pub fn number<T: FromStr>(&self, key: &str) -> Option<T> {
        self.get(key)?.parse().ok()
    }

    pub fn children_named(&self, name: &str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name() == name)
    }

    /// Itself and everything in it, in the order of the file.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let next = pending.pop()?;
            pending.extend(next.children.iter().rev());
            Some(next)
        })
    }

    /// Refuses the file because of this element.
    pub fn fault(&self, cause: impl std::fmt::Display) -> FileFault {
        let label = ["name", "source", "id"].into_iter().find_map(|key| self.get(key));
        let label = label.map(|label| format!(" `{label}`")).unwrap_or_default();
        FileFault::Unreadable(format!("{}{label}: {cause}", self.name()))
    }

    /// The edit that gives one of its attributes this value.
    pub fn setting(&self, key: &str, value: &str) -> Edit {
        let others = self.attributes().filter(|(other, _)| *other != key);
        (self.span.clone(), Self::tag(self.name(), others.chain([(key, value.into())])))
    }

    /// What stands between the brackets of an opening tag.
    pub fn tag<'t>(
        name: &str,
        attributes: impl IntoIterator<Item = (&'t str, Cow<'t, str>)>,
    ) -> Vec<u8> {
        let mut tag = BytesStart::new(name);
        attributes.into_iter().for_each(|(key, value)| tag.push_attribute((key, &*value)));
        tag.as_bytes().to_vec()
    }
}

fn without_bom(mut file: &[u8]) -> &[u8] {
    while let Some(rest) = file.strip_prefix("\u{feff}".as_bytes()) {
        file = rest;
    }
    file
}

/// An element's XML with edits inside it. One that lies within an earlier one is dropped.
pub fn edited(element: &Element, mut edits: Vec<Edit>) -> Vec<u8> {
    edits.sort_by_key(|(span, _)| span.start);
    let (mut result, mut done) = (Vec::new(), element.outer.start);
    for (span, bytes) in edits {
        if let Some(unchanged) = element.file.get(done..span.start) {
            result.extend_from_slice(unchanged);
            result.extend(bytes);
            done = span.end;
        }
    }
    result.extend_from_slice(&element.file[done..element.outer.end]);
    result
}

pub fn size_of(element: &Element) -> Option<UVec2> {
    Some(uvec2(element.number("width")?, element.number("height")?))
}
