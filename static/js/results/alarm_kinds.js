// How each kind of alarm, and the lack of one, is named and drawn.
// Shape, not only colour, tells them apart.

export const ALARM_KINDS = {
  hit: { words: "Hit", symbol: "circle", badge: "good" },
  repeat: { words: "Repeat", symbol: "circle-open", badge: "" },
  false: { words: "False alarm", symbol: "x", badge: "bad" },
  unscored: { words: "Alarm", symbol: "diamond", badge: "accent" },
  missed: { words: "Missed onset", badge: "warning" },
};
