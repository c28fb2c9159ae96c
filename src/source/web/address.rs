//! Keeps a public host from steering requests into a private network.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use rustc_hash::FxHashMap;
use url::{Host, Url};

use crate::problem::{Problem, Result};
use crate::source::site::shown;
use crate::words::quote;

/// Loopback, private, link-local, or otherwise not on the internet.
pub fn is_internal(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => {
            let is_carrier_nat = matches!(v4.octets(), [100, 64..=127, ..]);
            v4.is_loopback()
                || v4.is_private()
                || v4.is_link_local()
                || v4.is_broadcast()
                || v4.octets()[0] == 0
                || is_carrier_nat
        }
        IpAddr::V6(v6) => match v6.segments() {
            [0x64, 0xFF9B, ..] | [0, 0, 0, 0, 0, 0, ..] => is_internal(Ipv4Addr::from(v6.to_bits() as u32).into()),
            _ => v6.is_unique_local() || v6.is_unicast_link_local(),
        },
    }
}

/// Whether a host at `from` may send us to `to`. A host of unknown address counts as public.
pub fn may_follow(from: &[IpAddr], to: &[IpAddr]) -> bool {
    let from_inside = !from.is_empty() && from.iter().copied().all(is_internal);
    from_inside || !to.iter().copied().any(is_internal)
}

/// Each host is looked up once, so the address that was checked is the one that is used.
#[derive(Default)]
pub struct Book(Mutex<FxHashMap<String, Vec<IpAddr>>>);

impl Book {
    fn hosts(&self) -> MutexGuard<'_, FxHashMap<String, Vec<IpAddr>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn look_up(&self, host: &str) -> Vec<IpAddr> {
        if let Some(known) = self.hosts().get(host) {
            return known.clone();
        }
        let mut found: Vec<IpAddr> =
            (host, 0).to_socket_addrs().into_iter().flatten().map(|socket| socket.ip()).collect();
        if found.is_empty() && host.trim_end_matches('.').rsplit('.').next() == Some("localhost") {
            found.push(Ipv4Addr::LOCALHOST.into());
        }
        self.hosts().entry(host.to_owned()).or_insert(found).clone()
    }

    fn of(&self, url: &Url) -> Vec<IpAddr> {
        match url.host() {
            Some(Host::Domain(host)) => self.look_up(host),
            Some(Host::Ipv4(address)) => vec![address.into()],
            Some(Host::Ipv6(address)) => vec![address.into()],
            None => Vec::new(),
        }
    }

    pub fn admit(&self, from: &Url, to: &Url) -> Result<()> {
        if from.host() == to.host() || may_follow(&self.of(from), &self.of(to)) {
            return Ok(());
        }
        let message = format!(
            "{} is public and points to {}, which is an internal address",
            quote(shown(from)),
            quote(shown(to))
        );
        Err(Problem::error("internal-address", message).note("it was not fetched"))
    }

    pub fn has_failed(&self, url: &Url) -> bool {
        url.domain().is_some_and(|host| self.hosts().get(host).is_some_and(Vec::is_empty))
    }

    pub fn forget_failures(&self) {
        self.hosts().retain(|_, addresses| !addresses.is_empty());
    }
}

pub struct Resolver(pub Arc<Book>);

impl Resolve for Resolver {
    fn resolve(&self, name: Name) -> Resolving {
        let book = Arc::clone(&self.0);
        Box::pin(async move {
            let found = tokio::task::spawn_blocking(move || book.look_up(name.as_str())).await?;
            if found.is_empty() {
                return Err("the host name does not resolve".into());
            }
            Ok(Box::new(found.into_iter().map(|address| SocketAddr::new(address, 0))) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(list: &str) -> Vec<IpAddr> {
        list.split_whitespace().map(|address| address.parse().unwrap()).collect()
    }

    #[test]
    fn a_public_host_cannot_point_inward() {
        let inward = "127.0.0.1 10.1.2.3 172.16.0.1 192.168.1.1 169.254.0.7 100.64.0.1 0.0.0.0 :: ::1 fe80::1 fd00::1 ::ffff:10.0.0.1 64:ff9b::a00:1";
        for to in addresses(inward) {
            assert!(!may_follow(&addresses("203.0.113.9"), &[to]), "{to}");
            assert!(!may_follow(&[], &[to]), "{to}");
            assert!(!may_follow(&addresses("203.0.113.9 10.0.0.1"), &[to]), "{to}");
            assert!(may_follow(&addresses("127.0.0.1"), &[to]), "{to}");
        }
    }

    #[test]
    fn one_internal_address_among_public_ones_is_refused() {
        assert!(may_follow(&addresses("203.0.113.9"), &addresses("198.51.100.4 2001:db8::1")));
        assert!(!may_follow(&addresses("203.0.113.9"), &addresses("198.51.100.4 127.0.0.1")));
    }

    #[test]
    fn every_spelling_of_loopback_is_refused() {
        let from = Url::parse("https://203.0.113.9/robots.txt").unwrap();
        for to in ["http://localhost/", "http://2130706433/", "http://0x7f.1/", "http://[::1]/"] {
            assert_eq!(Book::default().admit(&from, &Url::parse(to).unwrap()).unwrap_err().code, "internal-address");
        }
    }
}
