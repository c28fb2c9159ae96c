//! The library behind the `robotgate` binary. Its interface is not stable: the command line is.
//!
//! `docs/development.md` says what each module is for.

pub mod bulk;
pub mod cli;
pub mod compare;
pub mod crawler;
pub mod edit;
pub mod fix;
pub mod gate;
pub mod github;
pub mod lint;
pub mod matrix;
pub mod outcome;
pub mod page;
pub mod parallel;
pub mod policy;
pub mod problem;
pub mod proof;
pub mod report;
pub mod robots;
pub mod source;
pub mod starter;
pub mod tester;
pub mod text;
pub mod words;
