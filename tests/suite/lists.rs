//! URL lists, spreadsheet exports and sitemaps.

use crate::support::*;

const EXPECTED: [&str; 2] = ["https://example.com/a?b=1&c=2", "https://example.com/admin/é"];

fn read(list: impl AsRef<[u8]>) -> Run {
    site(OPEN, "").write("list", list).run("test robots.txt --urls list --bot x --format json")
}

fn urlset(urls: impl IntoIterator<Item = String>) -> String {
    format!(
        "<urlset>{}</urlset>",
        String::from_iter(urls.into_iter().map(|url| format!("<url><loc>{url}</loc></url>\n")))
    )
}

#[test]
fn every_way_of_saving_a_list_gives_the_same_urls() {
    for shape in [
        "A\nB",
        "\u{FEFF}A\r\n\r\n# a comment\r\n  B  \r\n",
        "A\rB\r",
        "URL\nA\nB\n",
        "\"A\"\n\"B\"\n",
        "Address,Status\nA,200\n,\nB,404\n",
        "Status;url;Title\n200;A;\"two\nlines\"\n404;B;x\n",
        "Crawl of the shop\n\nid\tPAGE URL\n1\tA\n2\tB\n",
        "sep=;\nurl;n\nA;1\nB;2\n",
        "<?xml version='1.0'?><urlset xmlns:image='i'><url><loc> X </loc><image:image><image:loc>/no</image:loc></image:image></url><url><loc><![CDATA[B]]></loc></url></urlset>",
        "<rss><channel><link>/no</link><item><link>X</link></item><item><link>B</link></item></channel></rss>",
        "<feed><entry><link href='X'/><link rel='edit' href='/no'/></entry><entry><link href='B'/></entry></feed>",
    ] {
        let fill = |cell: &str| match cell {
            "A" => EXPECTED[0].to_owned(),
            "B" => EXPECTED[1].to_owned(),
            "X" => EXPECTED[0].replace('&', "&amp;"),
            _ => cell.to_owned(),
        };
        let list: String = shape
            .split_inclusive(|c: char| !c.is_alphabetic())
            .flat_map(|part| {
                let word = part.trim_end_matches(|c: char| !c.is_alphabetic());
                [fill(word), part[word.len()..].to_owned()]
            })
            .collect();
        for saved in [list.clone().into_bytes(), utf16(list.trim_start_matches('\u{FEFF}')), gzip(&list)] {
            assert_eq!(read(saved).exits(1).each("results", "url"), EXPECTED, "{shape:?}");
        }
    }
}

#[test]
fn no_row_is_dropped_in_silence() {
    for (list, cause) in [
        (&b"/a\nexample.com/b\n"[..], "`list:2`"),
        (b"example.com/b\n/a\n", "`list:1`"),
        (b"url,n\n/a,1\n,2\n", "no URL in column 1"),
        (b"url,n\n/a,b,1\n", "more cells"),
        (b"from,to\n/a,/b\n", "several columns"),
        (b"/a,200\n/b,404\n", "add a header row"),
        (b"/a\n/caf\xE9\n", "not UTF-8"),
        (b"url\n", "holds no URL"),
        (b"<html></html>", "not a sitemap"),
        (b"<urlset><url><loc>/a</loc></url>", "ends too early"),
    ] {
        assert_eq!(read(list).exits(2).says(cause).json()["outcome"], "error");
    }
    read("Export of the shop\n/a\n").exits(0).says("skipped as a title");
}

#[test]
fn blocked_urls_of_a_sitemap_are_one_failure_for_each_rule() {
    let folder = site(
        "User-agent: *\nDisallow: /a/\nDisallow: /b/\n",
        "site: example.com\nexpect: { bots: everyone, allowed_from: sitemap.xml }",
    );
    folder
        .write("sitemap.xml", urlset((0..3000).map(|n| format!("https://example.com/{}/{n}", ["a", "b", "c"][n % 3]))));
    folder
        .run("check")
        .exits(1)
        .messages(2, 0)
        .says("1,000 URLs in `sitemap.xml` that must be allowed, such as `/a/0`, `/a/3` and `/a/6`");
    folder
        .write("sitemap.xml", urlset(["https://other.example/c".to_owned()]))
        .run("check")
        .exits(2)
        .says("not on `https://example.com`");
}

#[test]
fn blocked_from_demands_the_opposite() {
    let folder = site(OPEN, "expect: { bots: search, blocked_from: list, except: /admin }");
    folder.write("list", "/admin/a\n/admin\n").run("check").exits(0);
    folder.write("list", "/admin/a\n/b\n").run("check").exits(1).says("`/b`");
}

#[test]
fn an_index_is_followed_on_a_server_and_in_a_build_folder() {
    let index = "<sitemapindex><sitemap><loc>ORIGIN/a.xml.gz</loc></sitemap><sitemap><loc>ORIGIN/b.txt</loc></sitemap></sitemapindex>";
    let packed = gzip(urlset(["/a".to_owned()]));
    let server = Server::of(&[
        ("/index.xml", Reply::ok(index)),
        ("/a.xml.gz", Reply::ok(&packed)),
        ("/b.txt", Reply::ok("/admin/b")),
    ]);
    let folder = site(OPEN, "");
    folder
        .write("dist/index.xml", index.replace("ORIGIN", &server.url))
        .write("dist/a.xml.gz", &packed)
        .write("dist/b.txt", "/admin/built");
    let urls = |list: &str| {
        folder.run(&format!("test robots.txt --urls {list} --bot x --format json")).exits(1).each("results", "url")
    };
    assert_eq!(urls(&format!("{}/index.xml", server.url)), ["/a", "/admin/b"]);
    assert_eq!(urls("dist/index.xml"), ["/a", "/admin/built"]);
    let broken = Server::of(&[("/index.xml", Reply::ok(index)), ("/b.txt", Reply::ok("/b"))]);
    folder.run(&format!("test robots.txt --urls {}/index.xml", broken.url)).exits(2).says("404");
}

#[test]
fn no_child_of_an_index_is_mistaken_for_another_or_passed_empty() {
    let server = Server::of(&[("/blog/map.txt", Reply::ok("/admin/a")), ("/empty/map.txt", Reply::ok(""))]);
    for (child, code) in [("blog", 1), ("empty", 2)] {
        let index = format!(
            "<sitemapindex><sitemap><loc>{0}/{child}/map.txt</loc></sitemap><sitemap><loc>{0}/map.txt</loc></sitemap></sitemapindex>",
            server.url
        );
        site(OPEN, "expect: { bots: search, allowed_from: index.xml }")
            .write("index.xml", index)
            .write("map.txt", "/a")
            .run("check")
            .exits(code);
    }
}

#[test]
fn a_login_in_a_url_is_not_printed() {
    assert_eq!(
        read("https://ana:hunter2@example.com/a@b").exits(0).each("results", "url"),
        ["https://example.com/a@b"]
    );
}
