//! Tokens as numbers.

fn parse(token: &[u8]) -> Option<f64> {
    str::from_utf8(token).ok()?.parse().ok()
}

/// testlib's rule for real numbers. A tolerance of 0 means equal, to the last digit.
pub fn is_close(expected: &[u8], found: &[u8], tolerance: f64) -> bool {
    if tolerance == 0.0 {
        return is_same_number(expected, found);
    }
    let finite = |token| parse(token).filter(|number| number.is_finite());
    finite(expected).zip(finite(found)).is_some_and(|(expected, found)| {
        (found - expected).abs() <= (tolerance + 1e-15) * expected.abs().max(1.0)
    })
}

/// Whether two tokens are the same number, such as `1.50` and `15e-1`.
pub fn is_same_number(a: &[u8], b: &[u8]) -> bool {
    exact(a).is_some_and(|a| Some(a) == exact(b))
}

pub fn is_integer(token: &[u8]) -> bool {
    token.strip_prefix(b"-").unwrap_or(token).iter().all(u8::is_ascii_digit)
}

/// `NaN` and `inf`, as a program prints them.
pub fn is_nan_or_inf(token: &[u8]) -> bool {
    let word = token.strip_prefix(b"-").unwrap_or(token);
    word.eq_ignore_ascii_case(b"nan") || word == b"inf"
}

/// A number's sign and digits without zeros at either end, and the power of ten of the last digit.
fn exact(token: &[u8]) -> Option<(String, i64)> {
    parse(token).filter(|_| token.iter().any(u8::is_ascii_digit))?;
    let text = str::from_utf8(token).ok()?;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = whole.trim_start_matches(['+', '-']).to_owned() + fraction;
    let digits = all.trim_matches('0');
    if digits.is_empty() {
        return Some((String::new(), 0));
    }
    let zeros = all.len() - all.trim_end_matches('0').len();
    let power = i64::from(exponent.parse::<i32>().ok()?) + zeros as i64 - fraction.len() as i64;
    let sign = if text.starts_with('-') { "-" } else { "" };
    Some((format!("{sign}{digits}"), power))
}
