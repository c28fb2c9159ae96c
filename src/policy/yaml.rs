//! YAML as a tree with spans. The only user of `serde_yaml`.
//!
//! That crate gives no positions, but it lends unescaped scalars straight from the input, so a
//! scalar's address is its position. Any other value takes the place of the scalar before it.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};

use super::Placed;
use crate::problem::{Place, Problem, Result};
use crate::text::{Span, Text};
use crate::words::{closest, list, quote, thousands};

const MAX_DEPTH: usize = 32;
const MAX_VALUES: usize = 1_000_000;
/// A long scalar counts as one value per this many bytes, since an alias repeats it.
const BYTES_PER_VALUE: usize = 64;

pub enum Value {
    Null,
    Scalar(String),
    List(Vec<Node>),
    Map(Vec<(Placed<String>, Node)>),
}

pub type Node = Placed<Value>;

pub fn invalid(place: &Place, message: impl Into<String>) -> Problem {
    Problem::error("policy", message).label(place, "here")
}

pub fn parse(file: &Text) -> Result<Node> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file.bytes());
    let file = Text::checked_out(file.name(), text.as_bytes(), file.repository_path().map(str::to_owned));
    let at = |offset: usize| Place::new(&file, offset.min(text.len())..(offset + 1).min(text.len()));
    if let Some(offset) = text.find('\u{FFFD}').filter(|_| is_malformed) {
        return Err(invalid(&at(offset), "the policy is not UTF-8").help("save it as UTF-8"));
    }
    if let Some(offset) = too_deep(&text) {
        return Err(invalid(&at(offset), format!("the policy is past the nesting limit of {MAX_DEPTH}")));
    }
    let context = Context { file: &file, text: &text, last: Cell::default(), values: Cell::new(0) };
    Seed { context: &context, depth: 0 }.deserialize(serde_yaml::Deserializer::from_str(&text)).map_err(|error| {
        let offset = error.location().map_or(context.last.get().start, |location| location.index());
        let place = at(offset);
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let near = text.get(offset.saturating_sub(1)..).unwrap_or_default();
        if let Some(start) = cause.find("the policy is past") {
            invalid(&place, &cause[start..])
        } else if (message.contains("alias") || message.contains("anchor"))
            && (near.contains('*') || place.source_line().contains('*'))
        {
            invalid(&place, "YAML takes an unquoted `*` for an alias").help("put the value in quotes, like `\"*\"`")
        } else {
            let problem = invalid(&place, format!("the policy is not valid YAML: {cause}"));
            match place.source_line() {
                _ if text.contains('\u{A0}') => {
                    problem.help("the file holds a no-break space (U+00A0), which YAML takes for a letter: retype it")
                }
                line if line.contains('\t') => problem.help("indent with spaces, not tabs"),
                line if line.contains(['[', '{']) && line.contains(['?', ':']) => {
                    problem.help("inside brackets, put quotes around a value that holds `?`, `:`, `[` or `,`")
                }
                _ => problem,
            }
        }
    })
}

/// Where brackets nest too deeply. The scanner takes quadratic time on those, before any limit of ours applies.
fn too_deep(text: &str) -> Option<usize> {
    let (mut depth, mut closer, mut previous) = (0_usize, None, b'\n');
    text.bytes().position(|byte| {
        let starts_token = previous.is_ascii_whitespace() || b"[{,".contains(&previous);
        match (closer, byte) {
            (Some(expected), _) if byte == expected && previous != b'\\' => closer = None,
            (Some(_), b'\n' | b'\r') if depth == 0 => closer = None,
            (Some(_), _) => {}
            (None, b'"' | b'\'') if starts_token => closer = Some(byte),
            (None, b'#') if starts_token => closer = Some(b'\n'),
            (None, b'[' | b'{') if starts_token || depth > 0 => depth += 1,
            (None, b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = byte;
        depth > MAX_DEPTH
    })
}

struct Context<'a> {
    file: &'a Arc<Text>,
    text: &'a str,
    last: Cell<Span>,
    values: Cell<usize>,
}

#[derive(Clone, Copy)]
struct Seed<'a> {
    context: &'a Context<'a>,
    depth: usize,
}

impl Seed<'_> {
    fn node<E: de::Error>(self, value: Value, span: Span) -> Result<Node, E> {
        let size = if let Value::Scalar(text) = &value { 1 + text.len() / BYTES_PER_VALUE } else { 1 };
        self.context.values.set(self.context.values.get() + size);
        if self.context.values.get() > MAX_VALUES {
            return Err(E::custom(format!(
                "the policy is past the limit of {} values, with aliases expanded",
                thousands(MAX_VALUES)
            )));
        }
        Ok(Node { value, place: Place::new(self.context.file, span) })
    }

    fn scalar<E: de::Error>(self, text: impl ToString) -> Result<Node, E> {
        self.node(Value::Scalar(text.to_string()), self.context.last.get())
    }

    fn inner<E: de::Error>(self) -> Result<Self, E> {
        if self.depth >= MAX_DEPTH {
            return Err(E::custom(format!("the policy is past the nesting limit of {MAX_DEPTH}")));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_> {
    type Value = Node;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<Node, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! visit_as_text {
    ($($method:ident: $kind:ty),*) => {
        $(fn $method<E: de::Error>(self, value: $kind) -> Result<Node, E> {
            self.scalar(value)
        })*
    };
}

impl<'de> Visitor<'de> for Seed<'_> {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a value without a `!` tag")
    }

    visit_as_text!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_borrowed_str<E: de::Error>(self, value: &'de str) -> Result<Node, E> {
        let start = value.as_ptr().addr().wrapping_sub(self.context.text.as_ptr().addr());
        if start <= self.context.text.len() {
            self.context.last.set((start..start + value.len()).into());
        }
        self.scalar(value)
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        self.node(Value::Null, self.context.last.get())
    }

    fn visit_none<E: de::Error>(self) -> Result<Node, E> {
        self.visit_unit()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (span, inner, mut items) = (self.context.last.get(), self.inner()?, Vec::new());
        while let Some(item) = access.next_element_seed(inner)? {
            items.push(item);
        }
        self.node(Value::List(items), span)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Node, A::Error> {
        let (inner, mut pairs) = (self.inner()?, Vec::new());
        while let Some((key, value)) = access.next_entry_seed(inner, inner)? {
            let Value::Scalar(name) = key.value else { return Err(de::Error::custom("a key must be a word")) };
            pairs.push((Placed { value: name, place: key.place }, value));
        }
        let span = pairs.first().map_or(self.context.last.get(), |(key, _)| key.place.span);
        self.node(Value::Map(pairs), span)
    }
}

/// The values of a mapping whose keys are all known.
pub struct Fields<'a>(Vec<(&'static str, &'a Node)>);

impl<'a> Fields<'a> {
    pub fn get(&self, key: &str) -> Option<&'a Node> {
        self.0.iter().find(|(name, _)| *name == key).map(|(_, node)| *node)
    }

    /// Each item of a list that may be absent or a single value.
    pub fn each<T>(&self, key: &str, read: impl FnMut(&'a Node) -> Result<T>) -> Result<Vec<T>> {
        match self.get(key) {
            None | Some(Node { value: Value::Null, .. }) => Ok(Vec::new()),
            Some(Node { value: Value::List(items), .. }) => items.iter().map(read).collect(),
            Some(single) => [single].into_iter().map(read).collect(),
        }
    }

    /// As `each`, for URLs. A blank, as an unset template variable leaves, would drop a check or widen a waiver.
    pub fn each_given<T>(&self, key: &str, read: impl FnMut(&'a Node) -> Result<T>) -> Result<Vec<T>> {
        match self.get(key) {
            Some(Node { value: Value::Null, place }) => {
                Err(invalid(place, format!("`{key}` has no value")).help("give it one, or remove the key"))
            }
            _ => self.each(key, read),
        }
    }

    pub fn one<T>(&self, key: &str, read: impl FnOnce(&'a Node) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }
}

impl Node {
    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Scalar(text) if !text.trim().is_empty() => Ok(text.trim()),
            Value::Scalar(_) | Value::Null => Err(invalid(&self.place, "a value is missing")),
            Value::List(_) | Value::Map(_) => Err(invalid(&self.place, "expected a single value")),
        }
    }

    pub fn placed<T>(&self, value: T) -> Placed<T> {
        Placed { value, place: self.place.clone() }
    }

    /// The value that goes with this word, in any letter case.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.text()?;
        let names = || choices.iter().map(|(name, _)| *name);
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
        found.map(|(_, value)| *value).ok_or_else(|| {
            invalid(&self.place, format!("{} is not a choice here", quote(word)))
                .suggest(closest(word, names()), format!("the choices are {}", list(names().map(quote), 40)))
        })
    }

    pub fn pairs(&self) -> Result<&[(Placed<String>, Node)]> {
        let pairs = match &self.value {
            Value::Map(pairs) => pairs.as_slice(),
            Value::Null => &[],
            _ => return Err(invalid(&self.place, "expected `key: value` pairs")),
        };
        let mut seen = FxHashMap::default();
        for (key, _) in pairs {
            if let Some(first) = seen.insert(canonical(&key.value), &key.place) {
                let problem = Problem::error("policy", format!("the key {} is given twice", quote(&key.value)));
                return Err(problem
                    .label(&key.place, "again here")
                    .label(first, "first here")
                    .help("merge the two: the second would hide the first"));
            }
        }
        Ok(pairs)
    }

    pub fn fields(&self, known: &[&'static str]) -> Result<Fields<'_>> {
        let fields = self.pairs()?.iter().map(|(key, node)| {
            let name = canonical(&key.value);
            let found = known.iter().find(|known| **known == name).ok_or_else(|| {
                let meant =
                    closest(if name.starts_with("disallow") { "blocked" } else { &name }, known.iter().copied());
                invalid(&key.place, format!("unknown key {}", quote(&key.value)))
                    .suggest(meant, format!("the keys here are {}", list(known.iter().map(quote), 40)))
            })?;
            Ok((*found, node))
        });
        fields.collect::<Result<_>>().map(Fields)
    }
}

fn canonical(key: &str) -> String {
    key.trim().to_ascii_lowercase().replace('-', "_")
}
