"""How well the ranking finds known fraud, beside Isolation Forest and chance."""

from dash import html

from som_core.figures.outliers import precision_recall
from som_core.views.case_details import evidence_of
from som_core.views.cases import Triage, budget_rows
from som_core.views.run import RunView
from som_core.wording import percent

from .controls import graph, note, plain_table

_MEASURES = {
    "Precision": "The share of the listed rows that are known fraud",
    "Recall": "The share of all known fraud that is listed",
    "Lift": "How many times more fraud the list holds than a random one",
    "AUROC": "How often a fraud ranks above another row: 0.5 is chance, and 1 is perfect",
}


def evidence_panel(view: RunView, triage: Triage, fraud: str) -> list:
    found = evidence_of(view, triage, fraud)
    if found is None:
        return [note("There is nothing to measure: the rows are all known fraud, or none of them is.")]
    rankings = dict(zip(["This ranking", "Isolation Forest"], found, strict=True))
    ours, rows = found[0], int(view.model.hits.sum())
    budget, measured = budget_rows(triage.budget, rows), len(ours.found)
    scaled, base_rate = max(round(budget * measured / rows), 1), ours.found[-1] / measured
    figures = {name: (*each.at(scaled), each.auroc) for name, each in rankings.items()}
    figures["Chance"] = (base_rate, scaled / measured, 1.0, 0.5)
    lines = [
        [name, percent(precision), percent(recall), f"{lift:.1f}×", f"{auroc:.2f}"]
        for name, (precision, recall, lift, auroc) in figures.items()
    ]
    verdict = f"This ranking is no better than chance at finding {view.label} = {fraud}: those rows are not unusual."
    heads = [html.Abbr(name, title=meaning) for name, meaning in _MEASURES.items()]
    return [
        None if ours.beats_chance else note(verdict, kind="warning"),
        plain_table([f"In the top {budget:,} of all rows", *heads], lines),
        html.Small(f"Measured on a sample of {measured:,} rows.") if measured < rows else None,
        graph("precision-recall", precision_recall(rankings, base_rate), height=180),
    ]
