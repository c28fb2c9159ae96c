//! A loopback HTTP server that can also misbehave.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: String,
    /// How many came before it.
    pub number: usize,
}

impl Request {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    /// Promises more than it sends, then waits this long.
    stall: Option<Duration>,
}

impl Reply {
    pub fn new(status: u16, body: impl AsRef<[u8]>) -> Self {
        Self { status, headers: String::new(), body: body.as_ref().to_vec(), stall: None }
    }

    pub fn ok(body: impl AsRef<[u8]>) -> Self {
        Self::new(200, body)
    }

    pub fn redirect(status: u16, to: &str) -> Self {
        Self::new(status, "").with("Location", to)
    }

    pub fn with(self, name: &str, value: impl std::fmt::Display) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    pub fn unfinished(self, stall: Duration) -> Self {
        Self { stall: Some(stall), ..self }
    }
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn new(handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::start(None, handler)
    }

    pub fn always(reply: Reply) -> Self {
        Self::new(move |_| reply.clone())
    }

    /// Any other path is 404. `ORIGIN` in a body becomes the server's address.
    pub fn of(routes: &[(&str, Reply)]) -> Self {
        let routes: HashMap<String, Reply> =
            routes.iter().map(|(path, reply)| (path.to_string(), reply.clone())).collect();
        Self::new(move |request| {
            let mut reply = routes.get(&request.path).cloned().unwrap_or(Reply::new(404, ""));
            if let Ok(text) = str::from_utf8(&reply.body) {
                reply.body = text.replace("ORIGIN", &format!("http://{}", request.header("host"))).into();
            }
            reply
        })
    }

    /// Also returns the PEM of the authority that signed its certificate.
    #[cfg(target_os = "linux")]
    pub fn secure(reply: Reply) -> (Self, String) {
        let mut params = rcgen::CertificateParams::new([]).unwrap();
        params.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
        params.distinguished_name.push(rcgen::DnType::CommonName, "Test authority");
        let authority = rcgen::CertifiedIssuer::self_signed(params, rcgen::KeyPair::generate().unwrap()).unwrap();
        let key = rcgen::KeyPair::generate().unwrap();
        let leaf =
            rcgen::CertificateParams::new(["127.0.0.1".to_owned()]).unwrap().signed_by(&key, &authority).unwrap();
        let config = rustls::ServerConfig::builder_with_provider(rustls::crypto::aws_lc_rs::default_provider().into());
        let config = config.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let config =
            config.with_single_cert(vec![leaf.der().clone()], key.serialize_der().try_into().unwrap()).unwrap();
        (Self::start(Some(Arc::new(config)), move |_| reply.clone()), authority.pem())
    }

    fn start(
        tls: Option<Arc<rustls::ServerConfig>>,
        handler: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http{}://{}", if tls.is_some() { "s" } else { "" }, listener.local_addr().unwrap());
        let (requests, handler) = (Arc::<Mutex<Vec<Request>>>::default(), Arc::new(handler));
        let log = Arc::clone(&requests);
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (log, handler, tls) = (Arc::clone(&log), Arc::clone(&handler), tls.clone());
                std::thread::spawn(move || match tls {
                    Some(tls) => answer(
                        rustls::StreamOwned::new(rustls::ServerConnection::new(tls).unwrap(), stream),
                        &log,
                        &*handler,
                    ),
                    None => answer(stream, &log, &*handler),
                });
            }
        });
        Self { url, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn answer(stream: impl Read + Write, log: &Mutex<Vec<Request>>, handler: &dyn Fn(&Request) -> Reply) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut start = head.first()?.split(' ').map(str::to_owned);
    let headers: HashMap<String, String> = head
        .iter()
        .filter_map(|line| line.split_once(": "))
        .map(|(name, value)| (name.to_lowercase(), value.into()))
        .collect();
    let mut body = String::new();
    reader
        .by_ref()
        .take(headers.get("content-length").map_or(0, |length| length.parse().unwrap()))
        .read_to_string(&mut body)
        .ok()?;
    let mut requests = log.lock().unwrap();
    let request = Request { method: start.next()?, path: start.next()?, headers, body, number: requests.len() };
    requests.push(request.clone());
    drop(requests);

    let Reply { status, headers, body, stall } = handler(&request);
    let length = body.len() + usize::from(stall.is_some());
    let head = format!("HTTP/1.1 {status} Status\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n");
    reader.get_mut().write_all(&[head.as_bytes(), &body].concat()).and_then(|()| reader.get_mut().flush()).ok()?;
    stall.map(std::thread::sleep)
}
