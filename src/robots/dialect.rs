//! How crawlers differ in reading one file, as a table of switches.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Dialect {
    Google,
    Rfc9309,
    Bing,
    Yandex,
}

/// Whether `%7E` and `~` are the same character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Escapes {
    Kept,
    /// Unreserved characters, `*` and `$` are decoded before comparing.
    Decoded,
}

pub(super) struct Switches {
    /// Obeys `Disalow`, a missing colon, a key by its prefix and half a BOM.
    pub forgives_typos: bool,
    /// Cuts an agent at the first character outside letters, `_` and `-`.
    pub cuts_agent: bool,
    pub escapes: Escapes,
    /// `Allow: /a/index.html` also allows `/a/`.
    pub index_allows_folder: bool,
    /// Any record between two `User-agent` lines parts them.
    pub records_split_groups: bool,
    /// `*` and `$` count towards a rule's length.
    pub wildcards_count: bool,
    pub empty_disallow_allows_all: bool,
    pub oversize_allows_all: bool,
    pub line_limit: usize,
}

const RFC9309: Switches = Switches {
    forgives_typos: false,
    cuts_agent: false,
    escapes: Escapes::Decoded,
    index_allows_folder: false,
    records_split_groups: false,
    wildcards_count: true,
    empty_disallow_allows_all: false,
    oversize_allows_all: false,
    line_limit: super::READ_LIMIT,
};
const GOOGLE: Switches = Switches {
    forgives_typos: true,
    cuts_agent: true,
    escapes: Escapes::Kept,
    index_allows_folder: true,
    line_limit: 16_663,
    ..RFC9309
};
const BING: Switches = Switches { records_split_groups: true, ..RFC9309 };
const YANDEX: Switches =
    Switches { wildcards_count: false, empty_disallow_allows_all: true, oversize_allows_all: true, ..RFC9309 };

impl Dialect {
    pub const ALL: [Self; 4] = [Self::Google, Self::Rfc9309, Self::Bing, Self::Yandex];

    pub(super) fn switches(self) -> &'static Switches {
        match self {
            Self::Google => &GOOGLE,
            Self::Rfc9309 => &RFC9309,
            Self::Bing => &BING,
            Self::Yandex => &YANDEX,
        }
    }

    pub fn escapes(self) -> Escapes {
        self.switches().escapes
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Google => "google",
            Self::Rfc9309 => "rfc9309",
            Self::Bing => "bing",
            Self::Yandex => "yandex",
        }
    }
}
