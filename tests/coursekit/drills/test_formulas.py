"""Formulas as people type them, through the page's own parser and marking."""

from math import comb
from random import Random

import numpy as np
import pytest

from coursekit.drills import Formula, Symbol
from coursekit.drills._formulas import POINTS
from coursekit.drills._parts import Asked, Setting
from tests.coursekit.drills.marker import marks


def point(rng):
    N, d = rng.choice([(5, 3), (4, 2)])
    X, A = rng.normal(size=(N, d)), rng.normal(size=(d, d))
    w, y, alpha, xi = (rng.normal(size=size) for size in (d, N, N, N))
    f, e = np.repeat(rng.normal(size=3), 2), np.tile([1, -1], 3) * rng.normal()
    return dict(
        N=N, d=d, k=rng.integers(1, d + 1), X=X, A=A, w=w, y=y, y_i=y, x_i=X, alpha_i=alpha,
        xi_i=xi, b=rng.normal(), lambda_=rng.uniform(1, 2), delta=rng.uniform(0.1, 0.9),
        epsilon=Symbol(rng.uniform(0.1, 0.5), r"\varepsilon"), S_w=A @ A.T + np.eye(d),
        m_0=rng.normal(size=d), m_1=rng.normal(size=d), p_i=rng.uniform(0.1, 0.9, N),
        K_ij=Symbol(X @ X.T + 1, "K_{ij}", "k(x_i, x_j)"), f=Symbol(f, "f_D", random=True),
        e=Symbol(e, "u", random=True), mean=Symbol(f.mean(), r"\bar f"),
        best=Symbol(rng.normal(), "f^*"), cost=Symbol(rng.uniform(1, 2), r"c_\text{FP}"),
        positives=Symbol(rng.uniform(1, 2), "N_+"),
    )  # fmt: skip


class Values(dict):
    def __getattr__(self, name):
        return getattr(self[name], "value", self[name])


def key(value, uses=None, claims=(), slips=None, **options):
    """The stored answer whose value at a point is `value(point)`."""
    rng = np.random.default_rng(0)
    draws, slips = [point(rng) for _ in range(POINTS)], slips or {}
    for drawn in draws if "Sigma" in (uses or "") else ():  # which looks like a sum
        drawn["Sigma"] = drawn["S_w"]
    for drawn in draws if uses else ():  # with these, E is an expectation
        del drawn["f"], drawn["e"]
    uses = " ".join(draws[0].keys() - {"k"}) if uses is None else uses
    for drawn in draws:
        wrong = {name: slip(Values(drawn)) for name, slip in slips.items()}
        drawn["line"] = Formula(value(Values(drawn)), uses, **options, **wrong)
    asked = Asked("", slips={name: name for name in slips}, claims=list(claims), model="…")
    return draws[0]["line"].across("line", draws).part(asked, Setting({}, str, Random(0))).key


def ridge(v):
    return 2 * v.X.T @ (v.X @ v.w - v.y) + 2 * v.lambda_ * v.w


def dual(v):
    return v.alpha_i.sum() - (v.alpha_i * v.y) @ v.X @ v.X.T @ (v.alpha_i * v.y) / 2


def fisher(v):
    return np.linalg.solve(v.S_w, v.m_0 - v.m_1)


def gap(v):
    return np.sqrt(np.log(2 * v.d / v.delta) / (2 * v.N))


def loss(v):
    return np.sum((v.X @ v.w - v.y) ** 2)


def lifted(v):
    return [1, np.sqrt(2) * v.b, v.b**2]


RIGHT = [
    (key(ridge), r"""
        2X^T(Xw-y)+2λw ¦ 2*X'*(X*w - y) + 2*lambda*w ¦ 2 X.T @ (X @ w - y) + 2 lam w
        2Xᵀ（Xw−y）＋2λw ¦ ∇L = 2(X^TX + λI)w - 2X^Ty ¦ 2(X^t X + lambda I_d) w - 2 X^t y = 0
        $2X^\top\left(X\mathbf{w} - y\right) + 2\lambda \boldsymbol w$ ¦ 2X……T(Xw-y)+2λw
        2 sum_i (w^T x_i - y_i) x_i + 2λw ¦ 2λw - 2Σ(yi - w·xi)xi ¦ 2λw+2∑ᵢ xᵢ(xᵢᵀw − yᵢ)
        2\sum_{i=1}^{N} (\langle w, x_i\rangle - y_i)x_i + 2\lambda w
        2*X.T.dot(X@w - y) + 2*lam*w ¦ 2*(X@w - y)@X + 2*lam*np.eye(d)@w
        2λw + 2∑（i=1到N）x_i x_i'w - y_i x_i
        2 sum_i=1^n x_i x_i^T w - 2 transpose(X) y + 2λw ¦ 2((Xw-y)^T X + λ w^T)^T
    """),
    (key(ridge, "X y w lambda_"), "2(X'X + λE)w - 2X'y"),
    (key(dual), r"""
        sum_i alpha_i - 1/2 sum_i sum_j alpha_i alpha_j y_i y_j x_i^T x_j
        Σ_i α_i − ½ Σ_{i,j} α_i α_j y_i y_j (x_i·x_j)
        sum alpha_i - 0.5 sum sum alpha_i y_i x_i · alpha_j y_j x_j
        \sum_i\alpha_i - \tfrac12\Big\lVert\sum_j \alpha_j y_j x_j\Big\rVert_2^2
        np.sum(alpha) - 0.5*np.sum((X.T@(alpha*y))**2) ¦ Σ_{i=1}^m α_i - ½ΣiΣj α_iα_jy_iy_j x_i@x_j
        sum(alpha[i] for i in range(N)) - ΣΣα_iα_j(y_iy_jx_i·x_j + δ_ij)/2 + α·α/2
        1^T α - 1/2 ‖X^T(alpha ⊙ y)‖² ¦ α_1 + α_2 + … + α_N - ½ ‖sum_i α_i y_i x_i‖²
        sum(alpha_i) - 1/2||sum(alpha_i*y_i*x_i)||^2
        Σαi - 1/2ΣΣαiαjyiyj(k(x_i, x_j) - 1) ¦ sum_i α_i - sum_ij α_i α_j y_i y_j (K_ij-1)/2
        sum_i (α_i - α_i^2 y_i^2 |x_i|^2/2) - sum_{i<j} α_i α_j y_i y_j <x_i, x_j>
    """),
    (key(fisher, up_to="length"), r"""
        S_w^-1(m_0-m_1) ¦ Sw^{-1} (m1 - m0) ¦ w ∝ inv(S_w)*(m₀ − m₁)/N ¦ S_w⁻¹(m_0-m_1)
        np.linalg.solve(S_w, m1 - m0) ¦ S_w^-T m_0 - S_w^(-1) m_1
    """),
    (key(gap), r"""
        sqrt(ln(2d/δ)/2N) ¦ √((log 2d - log delta)/(2 N)) ¦ (1/(2N) ln(2d/δ))^(1/2)
        sqrt((ln 2d + ln 1/δ)/2N) ¦ np.sqrt(np.log(2*d/delta)/(2*N))
        \sqrt{\frac{1}{2N}\ln\frac{2d}{\delta}} ¦ ε = 根号（ln（2d、δ）、2N）
    """),
    (key(lambda v: 2 * np.exp(-2 * v.N * v.epsilon**2)), r"""
        2e^-2Nε^2 ¦ 2exp(-2 N eps^2) ¦ 2e^{-2N\varepsilon^2} ¦ 2/e^(2*N*epsilon**2) ¦ 2e^(-2Nϵ²)
    """),
    (key(lambda v: v.f.var() + (v.mean - v.best) ** 2), r"""
        E[(f_D - fbar)^2] + (f_bar - f*)^2 ¦ Var(f_D) + (\bar f - f^*)^2 ¦ E(fD - fstar)^2
        \mathbb{E}_D[(f_D - f^{*})^2] ¦ E[f_D^2] - 2 f̄ f^* + f^*^2 + Cov(f_D, u)
        D(f_D) + (fbar - fstar)**2 ¦ np.mean((fD - fstar)**2)
        E[f_D²] - E[f_D]^2 + (\overline{f} - f_star)^2
    """),
    (key(lambda v: np.sum(v.y[:, None] > v.alpha_i) / v.positives / v.cost), r"""
        sum_i sum_j 2/2 1[y_i > α_j]/(N_+ c_FP) ¦ 1/(cfp N^+) Σ_{i,j} I(α_j < y_i)
        \frac1{N_{+} c_\text{FP}} \sum_{i,j} \mathbb{1}[y_i > \alpha_j]
    """),
    (key(lambda v: sum(comb(v.N, i) for i in range(3))), r"""
        1 + N + N(N-1)/2 ¦ {N+1 \choose 2} + 1 ¦ N*(N+1)//2 + 1
        sum_{i=0}^2 C(N,i) ¦ C_N^2 + \binom{N}{1} + 1 ¦ N!/(2(N-2)!) + N + 1
    """),
    (key(lambda v: np.exp(v.w[v.k - 1]) / np.exp(v.w).sum(), "w k d"), r"""
        e^w_k / sum_j e^w_j ¦ exp(w_k)/sum_{k=1}^d exp(w_k) ¦ exp(wk)/sum(exp(w))
        1/(1 + sum_{j != k} e^(w_j - w_k)) ¦ e^{w[k]}/(1^T exp(w))
    """),
    (key(lambda v: v.xi_i @ v.p_i + np.log(1 / (1 + np.exp(-v.b)))), r"""
        sum_i xi_i pi + ln σ(b) ¦ Σ ξ_i p_i - ln(1+e^-b) ¦ \sum_i \xi_ip_i + log(sigmoid(b))
    """),
    (key(lambda v: v.A.T @ v.w * (1 - v.w) * np.trace(v.A) * np.linalg.det(v.S_w)), r"""
        tr(A) |S_w| (1-w) ⊙ A^T w ¦ det(S_w) trace(A') diag(1 - w) A'w
        (A^Tw .* (1-w)) det(Sw) sum_j A_jj
    """),
    (key(lifted, up_to="rotation"), r"""
        (1, √2 b, b^2) ¦ [b²; -sqrt(2)*b; 1] ¦ (1, b, b, b^2)^T ¦ φ = 1, √2b, b²
        \begin{pmatrix} 1 \\ \sqrt2 b \\ b^2 \end{pmatrix}
    """),
    (key(lambda v: [[1, v.b], [0, 2]]), "[1, b; 0, 2] ¦ [[1, b], [0, 2]] ¦ I + [0, 0; b, 1]^T"),
    (key(lambda v: np.linalg.lstsq(v.X, v.y, rcond=None)[0]), "X^+ y ¦ pinv(X) y ¦ (X'X)^-1 X'y"),
    (key(lambda v: (v.A @ v.w)[v.k - 1], "A w k"), "(Aw)_k ¦ sum_j A_kj w_j ¦ Σ_j (A')_{jk} w_j"),
    (key(lambda v: np.linalg.solve(v.Sigma, v.y @ v.X), "Sigma x_i y_i"), r"""
        Σ^-1 Σ_i y_i x_i ¦ Sigma^{-1} sum y_i x_i ¦ ∑_i y_i ∑⁻¹x_i ¦ \Sigma^{-1}\sum_{i=1}^N x_iy_i
    """),
    (key(lambda v: 0 * v.w), "0 ¦ anything = 0 ¦ w - w"),
    (key(lambda v: max(0, 1 - v.b) + abs(v.b)), r"max(0,1-b)+|b| ¦ \max\{1, b\} - b + sqrt(b^2)"),
]  # fmt: skip


def test_every_way_to_write_it_is_right():
    cases = [
        (answer, [text.strip()])
        for answer, texts in RIGHT
        for text in texts.strip().replace("\n", "¦").split("¦")
    ]
    found = zip(cases, marks(cases), strict=True)
    assert [(text, mark) for (_, text), mark in found if mark != {"result": "right"}] == []


OTHERS = [
    (key(ridge), "2X^T(y-Xw)-2λw", "wrong", "The sign is wrong"),
    (key(ridge), "2X^T(Xw+y)+2λw", "wrong", "sign of one term"),
    (key(ridge), "X^T(Xw-y)+λw", "wrong", "A factor of 2 is missing."),
    (key(ridge), "2X^T(Xw-y)+λw", "wrong", "factor of 2 is missing in one term"),
    (key(ridge), "2X(Xw-y)+2λw", "wrong", "a matrix of N × d by a column of N. A transpose is m"),
    (key(ridge), "2(Xw-y)^TX+2λw^T", "wrong", "yours is a row of d, and the answer is a column"),
    (key(ridge), "2(X^TX+λ)w-2X^Ty", "wrong", "Multiply it by I"),
    (key(ridge), "2(Xw-y)X^T+2λw", "wrong", "wrong order"),
    (key(ridge), "(2X^T(Xw-y)+2λw)/N", "wrong", "N times too small"),
    (key(ridge), "2X^T(Xw-y)+2λw+m_0", "wrong", "should not be there"),
    (key(ridge), "w", "wrong", "not equal"),
    (key(ridge), "0", "wrong", "shapes do not fit"),
    (key(ridge, slips={"no penalty": lambda v: ridge(v) - 2 * v.lambda_ * v.w}), "2X'(Xw-y)",
     "wrong", "no penalty"),
    (key(lambda v: (v.A + v.A.T) @ v.w), "2Aw", "wrong", ""),
    (key(lambda v: v.b), "|b|", "wrong", ""),
    (key(lambda v: v.b), "e^ln(b)", "wrong", "has no value"),
    (key(fisher, up_to="length"), "S_w(m_0-m_1)", "wrong", "inverse"),
    (key(fisher, up_to="length"), "(m_0-m_1)/S_w", "wrong", "you divide by a matrix"),
    (key(fisher, up_to="length"), "0", "wrong", ""),
    (key(loss, up_to="factor"), "-‖Xw-y‖²/3", "right", ""),
    (key(loss, up_to="factor"), "b‖Xw-y‖²", "wrong", ""),
    (key(loss), "‖Xw-y‖", "wrong", "square"),
    (key(loss), "sum_{i=1}^d (w·x_i - y_i)^2", "wrong", ""),
    (key(lifted, up_to="rotation"), "(1, 2b, b^2)", "wrong", ""),
    (key(lifted, up_to="rotation"), "(1, 1.414b, b^2)", "unreadable", "exactly"),
    (key(gap), "sqrt(ln 2d/δ / (2N))", "unreadable", "Add brackets"),
    (key(lambda v: v.b**2 / 2), "1/2b^2", "unreadable", "Add brackets"),
    (key(loss), "(Xw-y)^2", "unreadable", "which square"),
    (key(loss), "(Xw-y)*(Xw-y)", "unreadable", "which product"),
    (key(loss, without="norm brackets"), "‖Xw-y‖²", "unreadable", "without"),
    (key(loss, without="norm brackets"), "(Xw-y)^T(Xw-y)", "unreadable", "without"),
    (key(loss, without="norm brackets"), "w'X'Xw - 2(y'Xw - y'y/2)", "right", ""),
    (key(loss, "X y w"), "sum_i (w·x_i - y_i)^2", "unreadable", "x_i. Use only X, w, y"),
    (key(loss), "‖X theta - y‖²", "unreadable", "“theta” is not among the symbols"),
    (key(dual), "y_i + sum_i α_i", "unreadable", "Nothing sums over the index i"),
    (key(lambda v: v.b, bound="lower"), "λ > b", "right", ""),
    (key(lambda v: v.b, bound="lower"), "λ <= b", "unreadable", "“≤” does not belong"),
    (key(lambda v: v.b), "λ > b", "unreadable", "“>” does not belong"),
    (key(lambda v: v.b / 2), "0,5 b", "unreadable", "with a point"),
    (key(lambda v: v.w[v.k - 1], "w k"), "w k", "unreadable", "as w_k"),
    (key(lambda v: v.b**2), "b2", "unreadable", "write ^ for a power"),
    (key(lambda v: np.linalg.solve(v.A, v.w)), r"A\w", "unreadable", ""),
    (key(lambda v: v.w[v.k - 1] * v.b, "w b k"), "b w", "unreadable", "its index"),
    (key(lambda v: v.w * v.m_0), "w m_0", "wrong", "entry by entry"),
    (key(lambda v: (v.A @ v.w)[v.k - 1], "A w k"), "sum_j A_jk w_j", "wrong", "indices"),
    (key(dual), "sum_{i in S} α_i", "unreadable", "Write a sum as"),
    (key(dual), "sum_{i=1}^{9^9^9} i", "unreadable", "too many terms"),
    (key(dual), "sum_a^99 sum_c^99 sum_q^99 1", "unreadable", "too many terms"),
    (key(dual), "X_Z w", "unreadable", "“X_Z” is not among"),
    (key(lambda v: np.mean(v.f**2)), "f_D^2", "wrong", "expectation is missing"),
    (key(lambda v: v.p_i[v.k - 1], "p_i k"), "p", "unreadable", "with its index"),
    (key(lambda v: v.A.T @ v.A), "A^T A = I", "right", ""),
    (key(dual), "2(w", "unreadable", "not closed"),
    (key(dual), "<img src=x>", "unreadable", ""),
    (key(dual), "(" * 399, "unreadable", "not closed"),
    (key(dual), "w" * 601, "unreadable", "too long"),
    (key(dual), " ", "empty", ""),
]  # fmt: skip


def test_a_slip_is_named_and_what_cannot_be_read_is_not_wrong():
    found = marks([(answer, [text]) for answer, text, _, _ in OTHERS])
    said = [(mark["result"], mark.get("note", mark.get("reason", ""))) for mark in found]
    assert [
        (text, got)
        for (_, text, result, words), got in zip(OTHERS, said, strict=True)
        if got[0] != result or words not in got[1]
    ] == []


def test_a_reason_is_worth_a_point_of_its_own():
    answer = key(lambda v: v.b, claims=["✗ one", "✓ two", "✗ three"])
    right, other = str(answer["because"]), str((answer["because"] + 1) % 3)
    found = marks(
        [(answer, texts) for texts in (["b", right], ["b", other], ["b", ""], ["1", right])]
    )
    assert [(mark["result"], mark.get("earned")) for mark in found] == [
        ("right", None),
        ("wrong", 2),
        ("empty", 2),
        ("wrong", None),
    ]


def test_no_text_breaks_the_marker():
    pieces = r"""
        w X y b 1 2 .5 e I i k x_i K_ij f_D ( ) [ ] { } | || < > ^ ^T ^-1 ^+ _ _2 _i
        + - * / · ⊙ , ; = ! % @ ** δ_ij mean solve
        sum sum_i sum_{j≠k} prod_j ln sqrt max tr det diag E Var Cov frac binom C_N^2 \ inv norm
    """.split()  # noqa: SIM905
    rng = Random(0)
    texts = [
        rng.choice(["", " "]).join(rng.choices(pieces, k=rng.randint(1, 7))) for _ in range(6000)
    ]
    answer = key(ridge)
    results = {mark["result"] for mark in marks([(answer, [text]) for text in texts])}
    assert results == {"wrong", "unreadable"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Formula(np.inf, "x"), "must be finite"),
        (lambda: Formula(1, "x", without="norms"), "must be among"),
        (lambda: Formula(1, "x", up_to="sign"), "must be 'factor'"),
        (lambda: key(loss, "X z"), "no symbol z"),
        (lambda: key(loss, claims=["✗ one"]), "exactly one"),
    ],
)
def test_an_authors_mistake_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
