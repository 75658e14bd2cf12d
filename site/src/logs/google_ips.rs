//! Google's published address ranges.

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use ipnet::IpNet;
use serde::Deserialize;

use crate::input::{decoded, read_all, read_small, reading};
use crate::limits;

#[derive(Deserialize)]
struct RangeFile {
    prefixes: Vec<Prefix>,
}

#[derive(Deserialize)]
struct Prefix {
    #[serde(rename = "ipv4Prefix")]
    v4: Option<IpNet>,
    #[serde(rename = "ipv6Prefix")]
    v6: Option<IpNet>,
}

/// Sorted, with no overlap.
pub struct GoogleIps(Vec<IpNet>);

impl GoogleIps {
    pub fn read(paths: &[PathBuf]) -> Result<Option<Self>> {
        let mut ranges = Vec::new();
        for path in paths {
            let source = decoded(Box::new(std::io::Cursor::new(read_small(path)?)), None);
            ranges.extend(reading(path, || {
                let file: RangeFile = serde_json::from_slice(&read_all(source, limits::SMALL_FILE_BYTES)?)
                    .context("it is not Google's JSON list of prefixes")?;
                let found: Vec<_> =
                    file.prefixes.iter().flat_map(|prefix| [prefix.v4, prefix.v6]).flatten().collect();
                ensure!(!found.is_empty(), "it has no ipv4Prefix or ipv6Prefix");
                Ok(found)
            })?);
        }
        let mut ranges = IpNet::aggregate(&ranges);
        ranges.sort();
        Ok((!paths.is_empty()).then_some(Self(ranges)))
    }

    pub fn contains(&self, address: IpAddr) -> bool {
        let after = self.0.partition_point(|range| range.network() <= address);
        self.0[..after].last().is_some_and(|range| range.contains(&address))
    }
}
