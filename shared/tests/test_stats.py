import numpy as np
import pytest
from scipy.stats import bootstrap
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from reflexes_shared import ops, stats


@pytest.mark.parametrize(("successes", "trials"), [(0, 10), (10, 10), (1, 1), (483, 500)])
@pytest.mark.parametrize("confidence", [0.9, 0.95])
def test_wilson_matches_statsmodels(successes, trials, confidence):
    expected = proportion_confint(successes, trials, 1 - confidence, "wilson")
    assert stats.wilson(successes, trials, confidence) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("only_first", "only_second"), [(20, 13), (0, 9), (1, 0), (40, 150)])
def test_mcnemar_matches_statsmodels(only_first, only_second):
    counts = [50, only_first, only_second, 7]
    result = stats.mcnemar(np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts))
    expected = mcnemar(np.reshape(counts, (2, 2)), exact=False, correction=True)
    assert result == pytest.approx((only_first, only_second, expected.statistic, expected.pvalue))


def test_no_evidence_gives_no_conclusion():
    assert stats.wilson(0, 0) == (0, 1)
    assert stats.mcnemar([1, 0], [1, 0]).p_value == stats.mcnemar([1, 0], [0, 1]).p_value == 1
    assert np.isnan(stats.auc([1, 1], [0.2, 0.4]))
    assert np.isnan(stats.grouped_bootstrap(len, ["a", "a"])).all()


def test_bonferroni_matches_statsmodels():
    p = [0.001, 0.02, 0.4]
    assert stats.bonferroni(p) == pytest.approx(multipletests(p, method="bonferroni")[1])
    assert stats.bonferroni(p, 24) == pytest.approx([0.024, 0.48, 1])
    with pytest.raises(ValueError, match="family"):
        stats.bonferroni(p, 2)


def test_auc_is_the_share_of_pairs_ranked_rightly():
    rng = np.random.default_rng(0)
    labels = rng.random(60) < 0.4
    scores = rng.integers(0, 5, 60) + labels
    gaps = scores[labels, None] - scores[~labels]
    assert stats.auc(labels, scores) == pytest.approx(np.mean((gaps > 0) + (gaps == 0) / 2))
    assert stats.auc(labels, np.zeros(60)) == 0.5


def test_copies_within_a_group_do_not_narrow_the_bootstrap():
    values = np.random.default_rng(0).normal(size=40)
    copies = values.repeat(10)
    ours = stats.grouped_bootstrap(lambda rows: copies[rows].mean(), np.arange(40).repeat(10))
    expected = bootstrap([values], np.mean, method="percentile", rng=1).confidence_interval
    assert ours == pytest.approx(tuple(expected), abs=0.03)


def test_a_tally_sums_stages_and_prices_macs():
    tally = ops.Tally().add("core", mac=3_000_000).add("core", mac=900_000)
    tally.add("readout", mac=30_000, compare=2)
    assert (tally.macs, tally.total()) == (3_930_000, 3_930_002)
    assert tally.energy_mj(steps=100) == pytest.approx(1.8078)
    assert tally.rows()[0] == {"stage": "core", "mac": 3_900_000, "compare": 0, "total": 3_900_000}
