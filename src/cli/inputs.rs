//! What is said of loaded files, above all of lists that lie among the results of a run.

use std::path::Path;

use anyhow::{Result, ensure};
use gainsay_engine::conjecture::{Loaded, pairs};
use gainsay_engine::output::terminal::counted;
use gainsay_engine::store::record::{self, RunRecord};
use gainsay_engine::store::results::{self, COUNTEREXAMPLES, STATISTICS, TALLY, UNDECIDED};
use gainsay_math::limits::grouped;

/// Gives the warnings of a file that has been loaded, and says what its assumptions leave out.
pub fn remark_on(file: &Loaded, name: &str) {
    file.warnings.iter().chain(&traps_in_reading_back(file)).for_each(|text| super::warn(text));
    if file.left_out > 0 {
        say!("{name}: the assumptions leave out {}", counted(file.left_out, "ruleset"));
    }
}

/// What is easily missed when a file takes its objects from the results of another.
fn traps_in_reading_back(file: &Loaded) -> Vec<String> {
    let Some(path) = &file.objects_path else { return Vec::new() };
    let Some(made) = path.parent().and_then(|folder| RunRecord::read(folder).ok()) else {
        return Vec::new();
    };
    let found = match path.file_name().and_then(|name| name.to_str()) {
        Some(COUNTEREXAMPLES) => &made.summary.failed,
        Some(UNDECIDED) => &made.summary.undecided,
        _ => return Vec::new(),
    };
    let reader = &file.conjectures[0];
    let path = path.display();
    let mut warnings = Vec::new();
    let name = &reader.statement.name;
    let spelled = |rules: String| {
        if rules.is_empty() { "the plain rules".into() } else { format!("the rules {rules}") }
    };
    if !reader.is_one_of_many && reader.rules() != made.rules {
        let then = spelled(pairs(&made.rules));
        let now = spelled(pairs(&reader.rules()));
        warnings.push(format!("{name}: {path} was made under {then}, but is read under {now}"));
    }
    let domain = &reader.domain.spec().name;
    if made.summary.domain != *domain {
        warnings.push(format!(
            "{name}: {path} lists objects of {}, but is read in {domain}",
            made.summary.domain
        ));
    }
    for (bound, now) in reader.bounds() {
        if let Some(then) = made.bounds.get(&bound).filter(|&&then| then > now) {
            warnings.push(format!(
                "{name}: {path} was made at {bound}={then}, but is retested at {bound}={now}, \
                 where its failures may not show; put {bound} = {then} under [bounds]"
            ));
        }
    }
    if found.parse::<u128>().is_ok_and(|found| found > made.keep as u128) {
        warnings.push(format!(
            "{name}: {path} lists only the {} smallest of {}, as it was cut short by --keep",
            grouped(made.keep),
            grouped(found)
        ));
    }
    if !made.finished || made.shard.is_some() {
        warnings.push(format!("{name}: {path} is provisional, as its sweep is not complete"));
    }
    warnings
}

/// Refuses a run that would destroy a list that it reads. A list that another of its files makes
/// anew gets a warning.
pub fn protect(files: &[Loaded], out: &Path) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for reader in files {
        let Some(path) = &reader.objects_path else { continue };
        let name = &reader.conjectures[0].statement.name;
        let mut writers = files.iter().map(|file| &file.conjectures[0].statement.name);
        let Some(writer) = writers.find(|writer| is_among_results(path, &out.join(writer))) else {
            continue;
        };
        let is_made_by_writer = writer != name && path.with_file_name(record::FILE).exists();
        ensure!(
            is_made_by_writer,
            "{name} reads its objects from {}, which the results of {writer} would replace; \
             copy that list elsewhere, rename the conjecture file, or choose another --out",
            path.display()
        );
        warnings.push(format!(
            "{name}: {} is read as it is now, before this run of {writer} replaces it",
            path.display()
        ));
    }
    Ok(warnings)
}

/// Whether writing a conjecture's results in this folder could change the file, under whatever
/// name.
fn is_among_results(file: &Path, folder: &Path) -> bool {
    let Ok(file) = file.canonicalize() else { return false };
    let own_name =
        file.file_name().and_then(|name| name.to_str()).filter(|name| results::is_own_file(name));
    let names = [COUNTEREXAMPLES, UNDECIDED, STATISTICS, TALLY].into_iter().chain(own_name);
    let mut folders = record::ruleset_folders(folder).into_iter().chain([folder.into()]);
    folders.any(|folder| {
        names
            .clone()
            .any(|name| folder.join(name).canonicalize().is_ok_and(|result| result == file))
    })
}
