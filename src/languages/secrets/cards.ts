import type { Mask } from "./shapes.ts";

const CARD = /(?<![\w.-])[2-6]\d{3}(?:[ -]?\d){9,15}(?![\w-]|\.\d)/g;

export function maskCards(text: string, mask: Mask): string {
  return text.replace(CARD, (number) => (passesLuhn(number.replace(/\D/g, "")) ? mask(number) : number));
}

function passesLuhn(digits: string): boolean {
  const terms = [...digits].reverse().map((digit, at) => Number(digit) * (at % 2 === 0 ? 1 : 2));
  return terms.reduce((sum, term) => sum + (term > 9 ? term - 9 : term), 0) % 10 === 0;
}
