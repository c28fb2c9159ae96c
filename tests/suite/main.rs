//! Tests through the binary, with real git repositories and loopback servers. One crate, so that it links once.

mod action;
mod bots;
mod check;
mod comment;
mod corpus;
mod dialects;
mod diff;
mod docs;
mod fix;
mod guard;
mod init;
mod limits;
mod lint;
mod lists;
mod live;
mod pages;
mod policy;
mod previews;
mod properties;
mod reports;
mod serve;
mod support;
mod verdicts;
