//! The `[late]` table of an assignment file, and what it takes from one student.
//!
//! It works with delays and not with dates, because the platforms' downloads hold no dates.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;

use crate::Result;
use crate::error::refuse;
use crate::points::check_percentage;
use crate::text::count;

const DAY: u64 = 86_400;

/// The seconds in each unit, and its names. The first name is the one that is written.
const UNITS: [(u64, &[&str]); 6] = [
    (365 * DAY, &["year"]),
    (7 * DAY, &["week", "w"]),
    (DAY, &["day", "d"]),
    (3600, &["hour", "h", "hr"]),
    (60, &["minute", "m", "min"]),
    (1, &["second", "s", "sec"]),
];

/// A length of time in seconds, written as `2 days 3 hours` or `15m`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct Delay(u64);

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Policy {
    #[serde(default)]
    percent: f64,
    #[serde(default)]
    percent_per_day: f64,
    most_percent: Option<f64>,
    #[serde(default)]
    grace: Delay,
    #[serde(default)]
    extensions: BTreeMap<String, Delay>,
    /// How late a student was, where the platform does not say or is wrong.
    #[serde(default)]
    by: BTreeMap<String, Delay>,
}

/// What lateness means for one student.
#[derive(Debug)]
pub(crate) struct Ruling {
    /// `late`, or by how much.
    pub late: String,
    /// The percentage of the mark that is taken.
    pub percent: f64,
    /// Why, for the student.
    pub reason: String,
    /// Whether the penalty depends on a delay that nobody has given.
    pub is_guess: bool,
}

impl Policy {
    pub(super) fn check(&self) -> Result<()> {
        check_percentage("percent", self.percent)?;
        check_percentage("percent_per_day", self.percent_per_day)?;
        check_percentage("most_percent", self.most_percent.unwrap_or(0.0))?;
        if self.percent == 0.0 && self.percent_per_day == 0.0 {
            refuse!("[late] sets no penalty. Give `percent` or `percent_per_day`, or remove it.");
        }
        Ok(())
    }

    /// The ids that its tables name.
    pub fn students(&self) -> impl Iterator<Item = &String> {
        self.extensions.keys().chain(self.by.keys())
    }

    /// `reported` is the platform's word: `late`, or `2 days 3 hours late`. Gives `None` for a
    /// student who was on time.
    pub fn rule(&self, student: &str, reported: Option<&str>) -> Option<Ruling> {
        let delay = match self.by.get(student) {
            Some(Delay(0)) => return None,
            Some(&given) => Some(given),
            None => Delay::parse(reported?.trim_end_matches("late")),
        };
        let extension = self.extensions.get(student).copied();
        let (days, reason) = match (delay, extension) {
            (None, Some(extension)) => (0, format!("You have an extension of {extension}.")),
            (None, None) if self.percent_per_day == 0.0 => (1, String::new()),
            (None, None) => (1, "The delay is not known, so it counts as one day.".into()),
            (Some(delay), Some(extension)) if delay <= extension => {
                (0, format!("That is within your extension of {extension}."))
            }
            (Some(delay), _) => self.days(delay, extension),
        };
        let most = self.most_percent.unwrap_or(100.0);
        let percent = match days {
            0 => 0.0,
            days => (self.percent + self.percent_per_day * days as f64).min(most),
        };
        let could_differ = extension.is_some()
            || self.grace > Delay(0)
            || (self.percent_per_day > 0.0 && percent < most);
        Some(Ruling {
            late: delay.map_or("late".into(), |delay| format!("{delay} late")),
            percent: (percent * 100.0).round() / 100.0,
            reason,
            is_guess: delay.is_none() && could_differ,
        })
    }

    /// The days that count, of which the last may be only begun, and a sentence about them.
    fn days(&self, delay: Delay, extension: Option<Delay>) -> (u64, String) {
        let past = Delay(delay.0 - extension.map_or(0, |extension| extension.0));
        if past <= self.grace {
            return (0, format!("That is within the grace period of {}.", self.grace));
        }
        let days = past.0.div_ceil(DAY);
        let after = extension.map(|it| format!("That is {past} past your extension of {it}."));
        let counted = (self.percent_per_day > 0.0).then(|| {
            format!(
                "It counts as {}, at {}% a day.",
                count(days as usize, "day"),
                self.percent_per_day
            )
        });
        (days, after.into_iter().chain(counted).collect::<Vec<_>>().join(" "))
    }
}

impl Delay {
    fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace(|c: char| c.is_whitespace() || c == ',', "");
        let (mut rest, mut seconds) = (&*text, 0.0);
        while !rest.is_empty() {
            let (number, after) = rest.split_at(rest.find(char::is_alphabetic)?);
            let (unit, after) =
                after.split_at(after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len()));
            let singular = unit.strip_suffix('s').filter(|it| it.len() > 1).unwrap_or(unit);
            let (length, _) = UNITS.iter().find(|(_, names)| names.contains(&singular))?;
            seconds += number.parse::<f64>().ok().filter(|it| *it >= 0.0)? * *length as f64;
            rest = after;
        }
        (!text.is_empty()).then_some(Self(seconds.round() as u64))
    }
}

impl TryFrom<String> for Delay {
    type Error = &'static str;

    fn try_from(text: String) -> std::result::Result<Self, Self::Error> {
        // "1,5 days" would otherwise be read as fifteen.
        let decimal_comma = text.split(',').skip(1).any(|it| it.starts_with(char::is_numeric));
        let delay = Self::parse(&text).filter(|_| !decimal_comma);
        delay.ok_or("expected a length of time, such as \"15 minutes\" or \"2 days 3 hours\"")
    }
}

impl fmt::Display for Delay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut rest, mut parts) = (self.0, Vec::new());
        for (length, names) in UNITS.iter().filter(|(length, _)| *length <= DAY) {
            if rest >= *length {
                parts.push(count((rest / length) as usize, names[0]));
                rest %= length;
            }
        }
        f.write_str(&if parts.is_empty() { "0 minutes".into() } else { parts.join(" ") })
    }
}
