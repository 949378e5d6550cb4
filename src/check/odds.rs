//! Exact odds of a hand dealt from a shuffled deck: the hypergeometric distribution.

/// The chance of each number of matches, from 0 to `hand`. `hand` and `matching` are at most `total`.
pub fn distribution(total: usize, matching: usize, hand: usize) -> Vec<f64> {
    let others = total - matching;
    let (fewest, most) = (hand.saturating_sub(others), hand.min(matching));
    // Each weight follows from its neighbour's. Starting at the likeliest keeps all of them in range.
    let likeliest = (((hand as u64 + 1) * (matching as u64 + 1) / (total as u64 + 2)) as usize)
        .clamp(fewest, most);
    let ratio = |k: usize| {
        (matching - k) as f64 * (hand - k) as f64
            / ((k + 1) as f64 * (others + k + 1 - hand) as f64)
    };
    let mut weights = vec![0.0; hand + 1];
    weights[likeliest] = 1.0;
    for k in likeliest..most {
        weights[k + 1] = weights[k] * ratio(k);
    }
    for k in (fewest..likeliest).rev() {
        weights[k] = weights[k + 1] / ratio(k);
    }
    let sum: f64 = weights.iter().sum();
    weights.into_iter().map(|weight| weight / sum).collect()
}

pub fn at_least(total: usize, matching: usize, hand: usize, wanted: usize) -> f64 {
    distribution(total, matching, hand).iter().skip(wanted).sum::<f64>().clamp(0.0, 1.0) + 0.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn five_cards_hold_an_ace_as_often_as_counting_hands_says() {
        assert!((at_least(52, 4, 5, 1) - 886_656.0 / 2_598_960.0).abs() < 1e-14);
        assert!((at_least(52, 4, 5, 4) - 48.0 / 2_598_960.0).abs() < 1e-18);
    }

    #[test]
    fn certain_and_impossible_hands() {
        assert_eq!(at_least(10, 8, 5, 3), 1.0);
        assert_eq!(at_least(10, 0, 5, 1), 0.0);
        assert!((at_least(200_000, 100_000, 99_999, 50_000) - 0.5).abs() < 1e-9);
    }
}
