"""The Boston housing data."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd


def load_boston_housing2() -> "pd.DataFrame":
    """Load the corrected Boston housing data, as R's ``data(BostonHousing2)`` does.

    The rows are 506 census tracts in 1970. The data are from Harrison and Rubinfeld (1978), with
    the corrections and coordinates of Gilley and Pace (1996). This copy is ``boston.c`` of R's
    spData package (CC0), with the names of R's mlbench package and its ``tract`` in R's row 195.

    Column ``b`` is 1000 (B - 0.63)^2, where B is the share of Black residents. Its authors built
    it on the assumption that racial segregation raises house prices, and B cannot be recovered
    from it. That is why scikit-learn dropped the data. They are here to reproduce coursework, and
    should not inform decisions about housing.

    Returns
    -------
    DataFrame of shape (506, 19)
        ``town`` and ``chas`` are categoricals; as in R, the levels of ``chas`` are "0" and "1".

    Examples
    --------
    >>> load_boston_housing2().loc[0, ["town", "cmedv", "chas"]].to_dict()
    {'town': 'Nahant', 'cmedv': 24.0, 'chas': '0'}
    """
    from importlib.resources import files

    import pandas as pd

    with (files("pysdr.data") / "boston_housing2.csv").open("rb") as file:
        table = pd.read_csv(file, dtype={"chas": str})
    return table.astype({"town": "category", "chas": "category"})
