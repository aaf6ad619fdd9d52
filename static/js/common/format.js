const DASH = "–";

export const ratio = (value) => (value === null ? DASH : value.toFixed(2));

export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const frameRange = ({ frame, end_frame: end }) => (end === null ? `#${frame}` : `#${frame}${DASH}${end}`);

export const clockAndFrame = (timeS, frame) => `${clock(timeS, 2)} · frame ${frame}`;

/** Seconds as 1:02:05.250, with as many decimals as asked for. */
export function clock(timeS, decimals = 0) {
  const scale = 10 ** decimals;
  const rounded = decimals ? Math.round(timeS * scale) / scale : Math.floor(timeS);
  const seconds = (rounded % 60).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  const minutes = Math.floor(rounded / 60) % 60;
  const hours = Math.floor(rounded / 3600);
  return hours ? `${hours}:${String(minutes).padStart(2, "0")}:${seconds}` : `${minutes}:${seconds}`;
}
