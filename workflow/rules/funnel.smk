FUNNEL = SETTINGS.funnel
DONORS = FUNNEL.donors or WORKFLOW / "config/donors.csv"
ACCEPTORS = FUNNEL.acceptors or WORKFLOW / "config/acceptors.csv"


rule library:
    """Join every donor to every acceptor."""
    input:
        DONORS,
        ACCEPTORS,
    output:
        "results/funnel/library.csv",
    log:
        "logs/library.log",
    conda:
        ENVIRONMENT
    resources:
        **general_resources(),
    params:
        fragments=contents(DONORS, ACCEPTORS),
    script:
        "../scripts/library.py"


rule screen:
    """ΔEst, f and angle of the whole library, without quantum chemistry."""
    input:
        rules.library.output,
        PROPERTY_MODEL / "screen",
    output:
        "results/funnel/screened.csv",
    log:
        "logs/screen.log",
    conda:
        ENVIRONMENT
    threads: 8
    resources:
        **general_resources(),
    params:
        model=contents(PROPERTY_MODEL / "screen"),
    script:
        "../scripts/screen.py"


checkpoint shortlist:
    """A diverse pick along the trade-off between small ΔEst and large f."""
    input:
        rules.screen.output,
    output:
        molecules="results/funnel/shortlist.csv",
    log:
        "logs/shortlist.log",
    conda:
        ENVIRONMENT
    resources:
        **general_resources(),
    params:
        size=FUNNEL.shortlist_size,
    script:
        "../scripts/shortlist.py"


rule funnel:
    """The shortlist, ranked by PLQY after quantum chemistry."""
    input:
        unpack(planned("shortlist", *stages.PREDICTION)),
        screened=rules.screen.output[0],
        correction=PROPERTY_MODEL / "model.npz",
    output:
        table="results/funnel/ranked.csv",
        plot=report(
            "results/funnel/front.png",
            caption="../report/funnel.rst",
            category="Candidates",
            labels={"result": "funnel"},
        ),
    log:
        "logs/funnel.log",
    conda:
        ENVIRONMENT
    resources:
        **general_resources(),
    params:
        model=contents(PROPERTY_MODEL),
    script:
        "../scripts/funnel.py"
