//! Saved progress: the totals of a sweep and its open tasks.
//!
//! The file is two lines of JSON: a header with the format and a checksum, and the snapshot.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use gainsay_domain::StoredTask;
use gainsay_domain::totals::{Description, Key, Totals};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Plan;
use super::fingerprint::fingerprint;
use crate::conjecture::Conjecture;
use crate::durable::{Stream, digest, hex};

const FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    pub fingerprint: String,
    /// Each object below this size is in the totals, in a task, or in another shard.
    pub opened_below: u32,
    pub totals: Totals,
    pub tasks: Vec<StoredTask>,
    /// In a shard, the tasks that all shards have in common until they are cut and dealt.
    pub uncut: Vec<StoredTask>,
    /// A digest of each cut, by its least size.
    pub cuts: BTreeMap<u32, String>,
    pub seconds: f64,
    /// How much longer it would have taken with no pass shared.
    #[serde(default)]
    pub seconds_spared: f64,
    #[serde(default)]
    pub described: Described,
}

/// The witnesses, records and certificates that were slow to work out. Others are worked out again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Described {
    pub basis: String,
    pub objects: Vec<(Key, Arc<Description>)>,
}

impl Described {
    /// Stands for the whole text, since descriptions depend on more of it than totals do.
    pub fn basis(conjecture: &Conjecture) -> String {
        digest([env!("CARGO_PKG_VERSION"), &conjecture.statement.text].join("\n"))
    }
}

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    sha256: String,
}

impl Header {
    fn write(out: &mut dyn Stream, sha256: &[u8]) -> io::Result<()> {
        let header = serde_json::to_string(&Header { format: FORMAT, sha256: hex(sha256) })?;
        out.write_all((header + "\n").as_bytes())
    }
}

/// By way of text, since each type is compiled again for each kind of reader.
fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(serde_json::from_str(str::from_utf8(bytes)?)?)
}

/// Passes bytes on, and keeps their checksum.
struct Summed<'a>(&'a mut dyn Stream, Sha256);

impl Write for Summed<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.update(bytes);
        self.0.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// How much work a snapshot holds.
#[derive(Clone, Copy)]
pub struct Worth {
    seconds_alone: f64,
    largest_size_begun: Option<u32>,
}

impl Snapshot {
    pub fn worth(&self) -> Worth {
        Worth {
            seconds_alone: self.seconds + self.seconds_spared,
            largest_size_begun: self.totals.sizes.keys().next_back().copied(),
        }
    }

    /// Whether this may replace a snapshot of the same sweep from which it does not descend. Counts
    /// of objects cannot tell, since one task may count most of them at a stroke.
    pub fn overtakes(&self, other: Worth) -> bool {
        self.worth().seconds_alone >= other.seconds_alone || self.covers(other)
    }

    /// Whether it has finished every size that the other began.
    pub fn covers(&self, other: Worth) -> bool {
        self.least_open_size() > other.largest_size_begun
    }

    pub fn is_ahead_of(&self, other: &Snapshot) -> bool {
        let progress = |it: &Snapshot| (it.least_open_size(), it.worth().seconds_alone);
        progress(self) > progress(other)
    }

    fn least_open_size(&self) -> Option<u32> {
        self.tasks.iter().chain(&self.uncut).map(|task| task.size).chain([self.opened_below]).min()
    }

    pub fn new(conjecture: &Conjecture, plan: &Plan) -> Snapshot {
        Snapshot {
            fingerprint: fingerprint(conjecture, plan),
            opened_below: 0,
            totals: Totals::new(plan.keep),
            tasks: Vec::new(),
            uncut: Vec::new(),
            cuts: BTreeMap::new(),
            seconds: 0.0,
            seconds_spared: 0.0,
            described: Described::default(),
        }
    }

    pub fn write(&self, out: &mut dyn Stream) -> io::Result<()> {
        // The checksum is known only at the end, so a header of the same length holds its place.
        Header::write(out, &[0; 32])?;
        let mut body = BufWriter::new(Summed(out, Sha256::new()));
        serde_json::to_writer(&mut body, self)?;
        body.write_all(b"\n")?;
        let Summed(out, checksum) = body.into_inner()?;
        out.rewind()?;
        Header::write(out, &checksum.finalize())
    }

    pub fn decode(bytes: &[u8]) -> Result<Snapshot> {
        let Some(newline) = bytes.iter().position(|&byte| byte == b'\n') else {
            bail!("it is cut short")
        };
        let (header, body) = bytes.split_at(newline + 1);
        let header: Header = parse(header).context("its header is corrupt")?;
        ensure!(
            header.format <= FORMAT,
            "it has format {}, which needs a newer gainsay",
            header.format
        );
        ensure!(header.sha256 == digest(body), "it is cut short or corrupt: its checksum is wrong");
        parse(body).context("it is corrupt")
    }
}
