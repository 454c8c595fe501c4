// A ball-and-stick view that turns when dragged and can play a vibration.
class Viewer {
  static COLOURS = {H: "#d9dde2", C: "#59636e", N: "#2f62d9", O: "#dd3b33", S: "#dfb413", B: "#f09a9a", P: "#ef8222", F: "#5fbf5a"};

  constructor(canvas) {
    this.canvas = canvas;
    canvas.onpointermove = (event) => {
      if (!event.buttons) return;
      this.turn = new DOMMatrix().rotate(-event.movementY / 2, event.movementX / 2, 0).multiply(this.turn);
      if (!this.mode) this.draw(0);
    };
  }

  load(molecule) {
    this.molecule = molecule;
    this.turn = this.widestView();
    this.play(null);
  }

  // Modes belong to the PM7 geometry; at rest the GFN1 conformer is shown.
  play(mode) {
    this.mode = mode;
    cancelAnimationFrame(this.frame);
    const step = (time) => {
      this.draw(0.9 * Math.sin(time / 150));
      if (this.mode) this.frame = requestAnimationFrame(step);
    };
    step(0);
  }

  points(turn, phase) {
    const positions = this.mode ? this.molecule.relaxed_positions : this.molecule.positions;
    const middle = [0, 1, 2].map((k) => positions.reduce((sum, p) => sum + p[k], 0) / positions.length);
    return positions.map((position, atom) => turn.transformPoint(
      new DOMPoint(...position.map((x, k) => x - middle[k] + phase * (this.mode?.[atom][k] ?? 0)))));
  }

  widestView() {
    const turns = Array.from({length: 512}, (_, n) => new DOMMatrix().rotate(n % 8 * 22.5, (n >> 3) % 8 * 22.5, (n >> 6) * 22.5));
    const spread = turns.map((turn) => this.points(turn, 0).reduce((sum, p) => sum + 2 * p.x ** 2 + p.y ** 2, 0));
    return new DOMMatrix().rotate(20, 10, 0).multiply(turns[spread.indexOf(Math.max(...spread))]);
  }

  draw(phase) {
    const {width, height} = this.canvas, pen = this.canvas.getContext("2d");
    const points = this.points(this.turn, phase), {bonds, elements} = this.molecule;
    const reach = Math.max(...this.points(this.turn, 0).map((p) => Math.hypot(p.x, p.y, p.z))) + 1;
    const scale = 0.55 * height / reach;
    pen.reset();
    pen.setTransform(scale, 0, 0, scale, width / 2, height / 2);
    const stick = ([a, b]) => [Math.min(points[a].z, points[b].z) - 0.01, () => {
      pen.moveTo(points[a].x, points[a].y);
      pen.lineTo(points[b].x, points[b].y);
      Object.assign(pen, {lineWidth: 0.16, strokeStyle: "#9aa3ad"}).stroke();
    }];
    const ball = (point, atom) => [point.z, () => {
      pen.arc(point.x, point.y, elements[atom] === "H" ? 0.2 : 0.36, 0, 2 * Math.PI);
      Object.assign(pen, {fillStyle: Viewer.COLOURS[elements[atom]] ?? "#9b59b6"}).fill();
      Object.assign(pen, {lineWidth: 0.03, strokeStyle: "#1c2530"}).stroke();
    }];
    for (const [, paint] of [...bonds.map(stick), ...points.map(ball)].sort((a, b) => a[0] - b[0])) {
      pen.beginPath();
      paint();
    }
  }
}
