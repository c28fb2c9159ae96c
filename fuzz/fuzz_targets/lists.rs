//! Any URL list, table or sitemap gives the same URLs whatever the size of a batch.
#![no_main]

use robotgate::robots::request::Request;
use robotgate::source::Web;
use robotgate::source::list::{List, Location};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // An index would be followed to the addresses that it lists, and so might one in gzip or UTF-16.
    if bytes.windows(8).any(|part| matches!(part, [b'<' | b':', b's', b'i', b't', b'e', b'm', b'a', b'p']))
        || matches!(bytes, [0x1F | 0xFE | 0xFF, ..])
    {
        return;
    }
    let (file, web) = (tempfile::NamedTempFile::new().unwrap(), Web::default());
    std::fs::write(&file, bytes).unwrap();
    let [small, large] = [7, 4096].map(|batch_bytes| {
        let mut urls = Vec::new();
        for batch in List::new(&Location::Path(file.path().into()), (&web).into(), batch_bytes) {
            for row in batch.ok()?.rows() {
                urls.push(format!("{:?}", Request::new(row.ok()?.path())));
            }
        }
        Some(urls)
    });
    assert_eq!(small, large);
});
