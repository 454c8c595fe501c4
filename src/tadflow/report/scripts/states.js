// The state diagrams: of the predicted measurements, and of the quantum chemistry.
import {fixed, shown} from "tadflow/cells.js";
import {columnOf} from "tadflow/data.js";
import {grid, make, note, panel} from "tadflow/dom.js";
import {FIGURE} from "tadflow/spectra.js";

const SINGLETS = {x1: 1.2, x2: 3.6},
  TRIPLETS = {x1: 6, x2: 8.4};
const GROUND_Y = 0,
  SINGLET_Y = 0.8,
  HEIGHT_PER_EV = 0.7;

// The gap is to scale, within limits; the way down to S0 is not.
export function statePanel(row) {
  if (row.s1_ev === null || row.t1_ev === null) return null;
  const said = (key) => shown(row, columnOf.get(key));
  const tripletY =
    SINGLET_Y - Math.max(-0.15, Math.min(0.65, HEIGHT_PER_EV * row.number.delta_est_ev));
  const level = (y, span, text) => [
    Plot.ruleY([y], {...span, strokeWidth: 3}),
    Plot.text([text], {
      x: (span.x1 + span.x2) / 2,
      y,
      dy: y === GROUND_Y ? 13 : -12,
      fontWeight: 600,
    }),
  ];
  const plot = Plot.plot({
    ...FIGURE,
    margin: 10,
    marginTop: 10,
    marginBottom: 24,
    x: {domain: [0.6, 10], axis: null},
    y: {domain: [0, 1.05], axis: null},
    marks: [
      level(GROUND_Y, SINGLETS, "S₀"),
      level(SINGLET_Y, SINGLETS, `S₁  ${fixed(row.s1_ev, 2)} eV`),
      level(tripletY, TRIPLETS, `T₁  ${fixed(row.t1_ev, 2)} eV`),
      Plot.arrow([0], {
        x: 2,
        y1: SINGLET_Y,
        y2: GROUND_Y,
        inset: 5,
        strokeWidth: 3.5,
        stroke: row.colour || "grey",
      }),
      Plot.text([`${said("emission_nm")} nm\nPLQY ${said("plqy_percent")} %`], {
        x: 2.3,
        y: 0.3,
        textAnchor: "start",
        lineHeight: 1.4,
      }),
      Plot.arrow([0], {
        x1: TRIPLETS.x1,
        x2: SINGLETS.x2,
        y1: tripletY,
        y2: SINGLET_Y,
        inset: 5,
        bend: 22,
        stroke: "var(--blue)",
      }),
      Plot.text([`ΔEst ${said("delta_est_ev")} eV\nlog k(RISC) ${said("log10_krisc")}`], {
        x: TRIPLETS.x1,
        y: tripletY,
        dy: 12,
        textAnchor: "start",
        lineAnchor: "top",
        lineHeight: 1.4,
        fill: "var(--blue)",
      }),
    ],
  });
  return panel(
    "States",
    plot,
    note("S₁ is the onset of the predicted emission, and T₁ that less the predicted gap."),
  );
}

const STATE_NAMES = ["S₁", "T₁", "T₂", "T₃"];
const CHARACTERS = {
  domain: ["charge transfer", "local", "short-range", "n-pi*", "sigma"],
  range: ["#1f5fae", "#c77700", "#2f9e63", "#b0368c", "#5a6572"],
};

function perSecond(rate) {
  const [digit, power] = rate.toExponential(0).split("e");
  return [`${digit} × 10`, make("sup", {}, fixed(Number(power), 0)), " s⁻¹"];
}

// From tadflow.chemistry.photophysics. The lists are S1 and three triplets.
export function calculatedStatePanel(found) {
  const states = STATE_NAMES.map((name, place) => ({
    name,
    place,
    energy: found.energies_ev[place],
    character: found.characters[place],
    fragment: found.fragments[place],
    coupling: found.spin_orbit_cm1[place - 1],
  }));
  const [low, high] = d3.extent(found.energies_ev),
    span = {x1: ({place}) => place - 0.35, x2: ({place}) => place + 0.35};
  const plot = Plot.plot({
    ...FIGURE,
    height: 200,
    marginBottom: 10,
    color: CHARACTERS,
    x: {domain: [-0.5, 3.5], axis: null},
    y: {domain: [low - 0.1, high + 0.1], label: "eV", ticks: 4},
    marks: [
      Plot.ruleY([states[0].energy], {stroke: "#8a94a0", strokeDasharray: "3 3"}),
      Plot.ruleY(states, {...span, y: "energy", stroke: "character", strokeWidth: 3.5}),
      Plot.text(states, {x: "place", y: "energy", text: "name", dy: -11, fontWeight: 600}),
      Plot.text(states, {
        x: "place",
        y: "energy",
        text: "character",
        dy: 11,
        fill: "character",
        stroke: "white",
        fontSize: 10,
      }),
    ],
  });
  const lines = states.map((one) => [
    one.name,
    fixed(one.energy, 2),
    one.character,
    one.fragment,
    fixed(one.coupling, 2),
  ]);
  return panel(
    "Calculated states",
    found.caveat && make("p.thinned", {}, `Here ${found.caveat}.`),
    make(
      "div.panels.calculated",
      {},
      plot,
      grid(["State", "eV", "Character", "Where", "Coupling to S₁ (cm⁻¹)"], lines),
    ),
    note(
      "Vertical states from the fast quantum chemistry, in toluene or a like host. They show the mechanism; for values, trust the estimates above. ",
      "They give a radiative rate of ",
      perSecond(found.kr_per_s),
      " and a Marcus rate of RISC of ",
      perSecond(found.krisc_per_s),
      ".",
    ),
  );
}
