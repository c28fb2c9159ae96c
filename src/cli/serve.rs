//! `robotgate serve`.

use std::net::{Ipv4Addr, TcpListener};

use super::output;
use crate::outcome::Outcome;
use crate::problem::{Problem, Result};
use crate::source::{Source, Web};
use crate::tester;

#[derive(clap::Args)]
pub struct Args {
    /// The file to start with
    source: Option<String>,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, and open no browser
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let first = args.source.as_deref().map(|source| Source::parse(source)?.load(&Web::default())).transpose()?;
    let failed = |error: std::io::Error| {
        Problem::error("serve", format!("cannot serve on 127.0.0.1: {error}"))
            .help("leave out `--port` to take any free port")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port.unwrap_or_default())).map_err(failed)?;
    let address = format!("http://{}/", listener.local_addr().map_err(failed)?);
    output::print(format!("The tester is at {address}\nStop it with Ctrl+C.\n"))?;
    if !args.no_open && open::that_detached(&address).is_err() {
        output::warn("No browser could be opened: open the address yourself.\n");
    }
    tester::serve(listener, first).map_err(failed).map(|()| Outcome::Pass)
}
