import { extname } from "node:path";
import { InputError } from "../platform/errors.ts";

const BINARY = /^\.(a?png|jpe?g|gif|webp|avif|heic|bmp|tiff?|ico|svgz|pdf|eps|emf|(doc|ppt|vsd)x?)$/i;

/** Text under such a name would open as a damaged file. */
export function refuseBinaryName(out: string): void {
  const extension = extname(out);
  if (!BINARY.test(extension)) return;
  throw new InputError(
    `${out}: soarctl writes no ${extension.slice(1).toUpperCase()} files. Name a file that ends in .svg for a picture, or in .html for a page. A browser can print either.`,
  );
}
