// The data that `report/html/model.rs` and `tester/api.rs` send.

type Outcome = "pass" | "fail" | "error";
type Verdict = "allowed" | "blocked" | "inconclusive";
type Standing = "open" | "partly-blocked" | "blocked";

/** Highlights a line of the file. */
type GoTo = (line: number) => void;

interface Some<Row> {
  rows: Row[];
  omitted: number;
}

interface Problem {
  code: string;
  severity: "error" | "warning" | "note";
  message: string;
  labels: { file: string; line: number; source: string; label: string }[];
  notes: string[];
  help: string | null;
}

interface Rule {
  line: number;
  text: string;
  octets: number;
}

interface Trace {
  bot: string;
  verdict: Verdict;
  note: string | null;
  dialect: string;
  group_line: number | null;
  reads: string;
  rule: Rule | null;
  beat: Rule | null;
}

interface Matrix {
  bots: string[];
  traces: Trace[];
  rows: [url: string, traces: number[]][];
  omitted: number;
}

interface Change {
  who: string;
  to: "allowed" | "blocked";
  what: string;
  causes: { text: string; line: number | null }[];
}

interface Comparison {
  base: string;
  headline: string;
  changes: Some<Change>;
  remarks: string[];
  diff: Some<[mark: "hunk" | "kept" | "removed" | "added", text: string]>;
}

interface AiCrawler {
  token: string;
  operator: string;
  category: string;
  before: Standing | null;
  standing: Standing;
  caveat: string | null;
  line: number | null;
}

interface Inspection {
  url: string;
  bot: string;
  resources: { type: string; url: string; bot: string; verdict: Verdict; rule: Rule | null; note: string | null }[];
  noindex: string[];
}

interface Target {
  name: string;
  outcome: Outcome;
  source: string | null;
  lines: string[] | null;
  notices: string[];
  loosened: string[];
  messages: Some<Problem>;
  cases: Some<{ name: string; status: Outcome | "skipped"; message: string | null }>;
  comparison: Comparison | null;
  ai: AiCrawler[];
  matrix: Matrix | null;
  pages: Inspection[];
}

interface RunReport {
  command: string;
  outcome: Outcome;
  headline: string;
  policy: string | null;
  targets: Target[];
}

interface Loaded {
  name: string;
  file: string;
  notices: string[];
}

interface Start {
  loaded: Loaded | null;
  catalogue: { token: string; operator: string; category: string; tags: string[] }[];
  categories: [name: string, tokens: string[]][];
  bots: string[];
  presets: string[];
  limit: number;
}

interface Answers {
  judge: { target: Target; url_notices: string[]; policy: string };
  fetch: Loaded;
  page: { target: Target; totals: string };
  fix: { file: string; edits: number; unmended: string[] };
}
