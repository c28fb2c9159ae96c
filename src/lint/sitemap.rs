//! `Sitemap` lines, judged from their text alone.

use url::{Host, Url};

use super::findings::{Findings, words};
use crate::crawler::{Crawler, View};
use crate::edit::Edit;
use crate::problem::{Label, Place, Severity};
use crate::proof::THE_SITE;
use crate::robots::request::Request;
use crate::robots::{Access, Key};
use crate::source::Site;
use crate::source::site::is_web;
use crate::source::web::address::is_internal;
use crate::words::quote;

pub fn check(found: &mut Findings<'_>, site: Option<&Site>) {
    let robots = found.robots;
    let googlebot = Crawler::named("Googlebot");
    let view = View::new(robots, &googlebot);
    let is_open = view.access(THE_SITE[1]) == Access::Allowed;
    if is_open
        && !robots.lines().is_empty()
        && !robots.is_oversize()
        && robots.lines().iter().all(|line| line.lenient != Some(Key::Sitemap))
    {
        found.at("sitemap-missing", 0..0).say(|| {
            words(
                "the file names no sitemap",
                "",
                "if the site has one, add `Sitemap: https://example.com/sitemap.xml`",
            )
        });
    }
    for line in found.open_lines().into_iter().filter(|line| line.strict == Some(Key::Sitemap)) {
        let value = String::from_utf8_lossy(robots.slice(line.value));
        let Some(url) = Url::parse(&value).ok().filter(is_web) else {
            let whole = site
                .filter(|site| value.starts_with('/') && !value.starts_with("//") && !is_development(site.url()))
                .map(|site| format!("{}{value}", site.origin()));
            let severity = if value.is_empty() { Severity::Warning } else { Severity::Error };
            found
                .at("sitemap-relative", line.span)
                .severity(severity)
                .mend(whole.as_deref().map(|whole| Edit::replace(line.value, whole)))
                .say(|| {
                    let help = whole
                        .map_or("give the scheme and host too".to_owned(), |whole| format!("write {}", quote(whole)));
                    words("this sitemap is not an absolute URL, so crawlers ignore it", "not absolute", help)
                });
            continue;
        };
        let is_elsewhere = site.is_some_and(|site| !site.holds(&url));
        if is_development(&url) && site.is_none_or(|site| !is_development(site.url())) {
            found.at("sitemap-dev-host", line.value).say(|| {
                let message = format!(
                    "the sitemap is on {}, a development host that crawlers cannot or should not reach",
                    quote(url.host_str().unwrap_or_default())
                );
                words(message, "not the public site", "set the site's public address in the build")
            });
        } else if is_open
            && !is_elsewhere
            && !is_hosted_elsewhere(&url, site)
            && let Ok(request) = Request::parse(&value)
        {
            let Some(rule) = view
                .decide(&request)
                .winner
                .map(|id| view.matcher().rule(id))
                .filter(|rule| rule.access == Access::Blocked)
            else {
                continue;
            };
            let problem = found.at("sitemap-blocked", line.value).say(|| {
                words(
                    "the file blocks its own sitemap, so Google will not fetch it",
                    "blocked",
                    "allow the sitemap's path",
                )
            });
            problem.into_iter().for_each(|problem| {
                problem.labels.push(Label { place: Place::line(robots, rule.line), text: "by this rule".into() })
            });
        }
    }
}

/// With no site to compare with, a host named for sitemaps or storage is taken for another's.
fn is_hosted_elsewhere(url: &Url, site: Option<&Site>) -> bool {
    site.is_none()
        && url
            .host_str()
            .is_some_and(|host| ["sitemap", "cdn", "amazonaws", "storage"].iter().any(|word| host.contains(word)))
}

fn is_development(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(host)) => {
            let labels: Vec<&str> = host.split('.').collect();
            let is_reserved = matches!(labels[..], [_] | [.., "localhost" | "local" | "test" | "internal" | "lan"]);
            is_reserved
                || matches!(labels[..], ["staging" | "stage" | "stg" | "dev" | "uat" | "preprod" | "qa", _, _, ..])
        }
        Some(Host::Ipv4(address)) => is_internal(address.into()),
        Some(Host::Ipv6(address)) => is_internal(address.into()),
        None => false,
    }
}
