// The candidate table and the molecule dialog. Users' text only ever becomes text nodes.
const PAGE = 50;
const ORBITALS = {homo_minus_1: "HOMO−1", homo: "HOMO", lumo: "LUMO", lumo_plus_1: "LUMO+1"};
const $ = (selector) => document.querySelector(selector);
const rows = JSON.parse($("#rows").textContent);
const viewer = new Viewer($("canvas"));
let limit = PAGE;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const fixed = (value, digits) => value === null ? "–" : value.toFixed(digits);
const svgAddress = (svg) => `data:image/svg+xml,${encodeURIComponent(svg)}`;
const span = (from, to, className) => make("div", {className, style: `left: ${from}%; width: ${to - from}%`});
const track = (...spans) => make("div", {className: "track"}, ...spans);

function tableRow(cells, action) {
  const line = make("tr", {}, ...cells.map((cell) => make("td", {}, ...[cell].flat())));
  if (!action) return line;
  return Object.assign(line, {tabIndex: 0, onclick: () => action(line), onkeydown: (event) => event.key === "Enter" && setTimeout(action, 0, line)});
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

function candidate(row) {
  const picture = make("img", {alt: row.smiles});
  unpack(row.drawing).then((svg) => picture.src = svgAddress(svg));
  return tableRow([
    row.rank,
    picture,
    [row.id, make("small", {}, row.message)],
    [
      make("strong", {}, fixed(row.plqy_percent, 0)),
      ` (${fixed(row.plqy_low, 0)}–${fixed(row.plqy_high, 0)}), ${row.medium}`,
      track(span(row.plqy_low, row.plqy_high, ""), span(row.plqy_percent - 2, row.plqy_percent + 2, "solid")),
    ],
    fixed(row.p_plqy_above_85, 2),
    fixed(row.delta_est_ev, 2),
    fixed(row.oscillator_strength, 3),
    fixed(row.da_angle_deg, 0),
    row.in_domain ? "inside" : make("span", {className: "outside"}, "outside"),
  ], row.detail && (() => openMolecule(row)));
}

function list() {
  const wanted = $("#search").value.trim().toLowerCase();
  const found = rows.filter((row) => `${row.id} ${row.smiles}`.toLowerCase().includes(wanted));
  $("#candidates tbody").replaceChildren(...found.slice(0, limit).map(candidate));
  $("#shown").textContent = `${Math.min(limit, found.length)} of ${found.length} shown`;
  $("#more").hidden = found.length <= limit;
}

function sortBy(heading) {
  const key = heading.dataset.key, sign = heading.ariaSort === "ascending" ? -1 : 1;
  $("th[aria-sort]").ariaSort = null;
  heading.ariaSort = sign > 0 ? "ascending" : "descending";
  const compare = key === "id" ? new Intl.Collator("en", {numeric: true}).compare : (a, b) => a - b;
  rows.sort((a, b) => (a[key] === null) - (b[key] === null) || sign * compare(a[key], b[key]));
  list();
}

async function openMolecule(row) {
  const molecule = JSON.parse(await unpack(row.detail));
  $("#molecule h2").textContent = row.id;
  $("#molecule code").textContent = row.smiles;
  $("#facts").textContent = `PLQY ${fixed(row.plqy_percent, 0)}% (${fixed(row.plqy_low, 0)}–${fixed(row.plqy_high, 0)}) · ΔEst ${fixed(row.delta_est_ev, 2)} eV · f ${fixed(row.oscillator_strength, 3)} · angle ${fixed(row.da_angle_deg, 0)}°`;
  $("#orbitals").replaceChildren(...Object.entries(ORBITALS).map(([key, name], index) => make("div", {},
    make("h3", {}, `${name}, ${fixed(molecule.energies_ev[index], 2)} eV`),
    make("img", {src: svgAddress(molecule.orbitals[index]), alt: `Hirshfeld weights of the ${name}`}),
    make("small", {}, `attention ${fixed(row[`attention_${key}`], 2)}`),
    track(span(0, 100 * row[`attention_${key}`], "solid")))));
  $("#modes tbody").replaceChildren(...molecule.modes.map((mode, index) => tableRow([
    fixed(molecule.frequencies_cm1[index], 0),
    fixed(molecule.intensities_km_mol[index], 0),
    track(span(0, 100 * molecule.intensities_km_mol[index] / molecule.intensities_km_mol[0], "solid")),
  ], (line) => {
    $(".playing")?.classList.remove("playing");
    line.classList.toggle("playing", viewer.mode !== mode);
    viewer.play(viewer.mode === mode ? null : mode);
  })));
  viewer.load(molecule);
  $("#molecule").showModal();
}

for (const heading of document.querySelectorAll("th[data-key]")) heading.onclick = () => sortBy(heading);
$("#search").oninput = () => { limit = PAGE; list(); };
$("#more").onclick = () => { limit += PAGE; list(); };
$("#molecule").onclose = () => viewer.play(null);
list();
