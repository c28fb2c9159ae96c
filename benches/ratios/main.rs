//! Whole processes, timed side by side. `docs/performance.md` has the method and the figures.
//!
//! `ROBOTGATE_DATA=FOLDER cargo bench [-- bulk|everyone|diff|small|scaling|memory]`

mod inputs;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const MILLION: usize = 1_000_000;
const TYPICAL: &str = "www.cnet.com.txt";
const BULK_FILES: &str = "www.usps.com.txt www.cnet.com.txt github.com.txt www.etsy.com.txt www.expert.de.txt \
    www.esslinger-zeitung.de.txt www.runescape.com.txt";

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if let [mode, robots, list] = &arguments[..]
        && mode == "peer"
    {
        return peer(robots, list);
    }
    let Some(data) = std::env::var_os("ROBOTGATE_DATA") else {
        return eprintln!("Set ROBOTGATE_DATA: see docs/development.md");
    };
    let data = fs::canonicalize(data).unwrap();
    for (name, part) in [
        ("bulk", bulk as fn(&Path)),
        ("everyone", everyone),
        ("diff", diff),
        ("small", small),
        ("scaling", scaling),
        ("memory", memory),
    ] {
        if arguments.is_empty() || arguments.iter().any(|argument| argument == name) {
            println!("\n{name}");
            // A folder each, or one part would read the policy that another left.
            let scratch = tempfile::tempdir().unwrap();
            std::env::set_current_dir(&scratch).unwrap();
            part(&data);
        }
    }
}

/// What `robotgate test --format csv` does, with `texting_robots`.
fn peer(robots: &str, list: &str) {
    let robot = texting_robots::Robot::new("Googlebot", &fs::read(robots).unwrap()).unwrap();
    let mut out = BufWriter::with_capacity(1 << 16, std::io::stdout().lock());
    for url in BufReader::new(File::open(list).unwrap()).lines().map(Result::unwrap) {
        writeln!(out, "{url},Googlebot,{}", if robot.allowed(&url) { "allowed" } else { "blocked" }).unwrap();
    }
}

fn command(program: impl AsRef<std::ffi::OsStr>, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).stdout(Stdio::null());
    command
}

fn robotgate(arguments: &str) -> Command {
    command(env!("CARGO_BIN_EXE_robotgate"), arguments)
}

/// The median, in milliseconds. A slow command gets fewer runs.
fn time(runs: usize, command: &mut Command) -> f64 {
    let once = |_| {
        let started = Instant::now();
        assert!(matches!(command.status().unwrap().code(), Some(0 | 1)), "{command:?}");
        started.elapsed().as_secs_f64() * 1e3
    };
    let started = Instant::now();
    median((0..runs).take_while(|_| started.elapsed() < Duration::from_secs(30)).map(once).collect())
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn listed(folder: PathBuf) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// The files that hold `text` most often; for no text, the longest.
fn with_most(data: &Path, text: &str, count: usize) -> Vec<PathBuf> {
    let mut files = listed(data.join("files"));
    files.sort_by_cached_key(|path| Reverse(String::from_utf8_lossy(&fs::read(path).unwrap()).matches(text).count()));
    files[..count].to_vec()
}

/// Copies a file to `robots.txt`, and writes `urls.txt` for it.
fn prepare(data: &Path, name: &str, urls: usize) -> usize {
    let robots = String::from_utf8_lossy(&fs::read(data.join("files").join(name)).unwrap()).into_owned();
    fs::write("robots.txt", &robots).unwrap();
    fs::write("urls.txt", inputs::urls(&robots, urls)).unwrap();
    robots.matches("llow:").count()
}

fn bulk(data: &Path) {
    let names = std::env::var("FILES").unwrap_or(BULK_FILES.to_owned());
    for name in names.split_whitespace() {
        let lines = prepare(data, name, MILLION);
        let theirs = time(3, &mut command(std::env::current_exe().unwrap(), "peer robots.txt urls.txt"));
        let mut ours = robotgate("test robots.txt --urls urls.txt --bot Googlebot --format csv");
        let (all, one) = (time(7, &mut ours), time(7, ours.env("RAYON_NUM_THREADS", "1")));
        println!(
            "{name:28} {lines:5} rule lines: {all:4.0} ms against {theirs:6.0} ms, {:5.1}x ({:.1}x with one worker)",
            theirs / all,
            theirs / one
        );
    }
}

fn everyone(data: &Path) {
    let names = std::env::var("FILES").unwrap_or(format!("{TYPICAL} www.finanzen.net.txt www.etsy.com.txt"));
    for name in names.split_whitespace() {
        prepare(data, name, MILLION);
        let [one, all] = ["Googlebot", "everyone"].map(|bots| {
            fs::write(
                "robotgate.yml",
                format!("robots: robots.txt\nexpect: {{ bots: {bots}, allowed_from: urls.txt }}"),
            )
            .unwrap();
            time(7, &mut robotgate("check"))
        });
        println!("{name:28} one crawler {one:4.0} ms, everyone {all:4.0} ms, {:.1}x", all / one);
    }
}

fn diff(data: &Path) {
    let pairs = listed(data.join("pairs")).into_iter().map(|pair| {
        let ours = time(9, robotgate("diff old.txt new.txt").current_dir(&pair));
        (ours / time(9, command("git", "diff --no-index old.txt new.txt").current_dir(&pair)), ours, pair)
    });
    let mut pairs: Vec<_> = pairs.collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (title, (ratio, ours, pair)) in [("median", &pairs[pairs.len() / 2]), ("worst", &pairs[pairs.len() - 1])] {
        println!(
            "{title:6} of {} pairs: {ours:.1} ms, {ratio:.1}x git diff ({:?})",
            pairs.len(),
            pair.file_name().unwrap()
        );
    }
    // Stars and groups make proofs hard, more than size does.
    let files = BTreeSet::from_iter(["", "*", "agent:"].into_iter().flat_map(|text| with_most(data, text, 12)));
    for format in ["text", "json"] {
        let unrelated = files.iter().flat_map(|old| files.iter().map(move |new| [old, new]));
        let times = unrelated.map(|pair| (time(1, robotgate("diff --format").arg(format).args(pair)), pair));
        let (worst, pair) = times.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        let names = pair.map(|path| path.file_name().unwrap());
        println!("worst of any two of the {} hardest files, as {format}: {worst:.0} ms {names:?}", files.len());
    }
}

fn small(data: &Path) {
    fs::write("a.txt", "a\nb\n").and(fs::write("b.txt", "a\nc\n")).unwrap();
    let git = time(201, &mut command("git", "diff --no-index a.txt b.txt"));
    for arguments in ["lint", "check --preset production,block-ai-training --robots"] {
        let ours =
            median(listed(data.join("files")).iter().map(|file| time(3, robotgate(arguments).arg(file))).collect());
        println!("{arguments}, the median file: {ours:.1} ms against {git:.1} ms for git diff, {:.1}x", ours / git);
    }
    for arguments in ["lint", "fix", "fix --preset block-ai-training"] {
        let times = with_most(data, "", 20).into_iter().map(|file| (time(1, robotgate(arguments).arg(&file)), file));
        let (worst, file) = times.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        println!("{arguments}, the worst of the 20 largest files: {worst:.0} ms ({:?})", file.file_name().unwrap());
    }
}

fn scaling(_: &Path) {
    let check = "check --robots new.txt --preset production,staging --base old.txt --policy empty.yml";
    let on_files = ["diff old.txt new.txt", "lint new.txt", check];
    fs::write("empty.yml", "version: 1").unwrap();
    for (what, size, commands) in [
        ("rules", 2_000, &on_files[..]),
        ("groups", 1_400, &on_files),
        ("URLs", 50_000, &["test new.txt --urls urls.txt"]),
        ("targets", 100, &["check"]),
    ] {
        let measure = |size: usize, arguments: &str| {
            let file = |step: usize| match what {
                "rules" => inputs::rules(size, step),
                "groups" => inputs::groups(size, step),
                _ => inputs::rules(40, step),
            };
            fs::write("new.txt", file(1))
                .and(fs::write("old.txt", file(3)))
                .and(fs::write("robotgate.yml", inputs::targets(size)))
                .unwrap();
            fs::write("urls.txt", inputs::urls(&file(1), size)).unwrap();
            time(3, &mut robotgate(arguments))
        };
        for arguments in commands {
            let formats = ["text", "json", "junit", "markdown", "sarif", "github", "html"]
                .into_iter()
                .chain((what == "URLs").then_some("csv"));
            let growths = formats.map(|format| {
                ([size, 10 * size].map(|size| measure(size, &format!("{arguments} --format {format}"))), format)
            });
            let ([less, more], format) =
                growths.max_by(|(a, _), (b, _)| (a[1] / a[0]).total_cmp(&(b[1] / b[0]))).unwrap();
            println!(
                "{size:6} {what:7} and ten times that, {:5}: {less:4.0} to {more:5.0} ms, {:4.1}x in the worst format ({format})",
                &arguments[..4],
                more / less
            );
        }
    }
}

/// In MB, as Linux reports it.
fn peak_memory(arguments: &str) -> usize {
    let (mut child, mut peak) = (robotgate(arguments).spawn().unwrap(), 0);
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        peak = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok())
            .unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(matches!(child.wait().unwrap().code(), Some(0 | 1)));
    peak / 1000
}

fn memory(data: &Path) {
    prepare(data, "www.etsy.com.txt", 5 * MILLION);
    for options in ["--bot Googlebot --format csv", "--format json", "--format html"] {
        println!(
            "test of 5,000,000 URLs {options}: {} MB",
            peak_memory(&format!("test robots.txt --urls urls.txt {options}"))
        );
    }
    let (urls, mut index) = (fs::read_to_string("urls.txt").unwrap(), String::new());
    let mut entries = urls
        .lines()
        .map(|url| format!("<url><loc>{}</loc><lastmod>2026-01-01</lastmod></url>\n", quick_xml::escape::escape(url)));
    for number in 0..20 {
        fs::write(
            format!("{number}.xml"),
            format!("<urlset>\n{}</urlset>", entries.by_ref().take(50_000).collect::<String>()),
        )
        .unwrap();
        index += &format!("<sitemap><loc>https://www.example.com/{number}.xml</loc></sitemap>");
    }
    fs::write("index.xml", format!("<sitemapindex>{index}</sitemapindex>")).unwrap();
    fs::write("robotgate.yml", "robots: robots.txt\nexpect: { bots: everyone, allowed_from: index.xml }").unwrap();
    println!(
        "check of 20 sitemaps of 50,000 URLs for everyone: {} MB, {:.0} ms",
        peak_memory("check"),
        time(3, &mut robotgate("check"))
    );
}
