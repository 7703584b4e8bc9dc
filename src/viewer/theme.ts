// Light or dark: the system's, until the reader chooses.
const KEY = "soarctl-theme";

export function switchTheme(button: HTMLElement): void {
  const show = (theme: string | null | undefined) => {
    if (theme) document.documentElement.dataset.theme = theme;
    const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    button.ariaPressed = String(isDark);
  };
  show(withStorage((storage) => storage.getItem(KEY)));
  button.addEventListener("click", () => {
    const theme = button.ariaPressed === "true" ? "light" : "dark";
    show(theme);
    withStorage((storage) => storage.setItem(KEY, theme));
  });
}

/** A sandboxed frame, as CI servers use for artifacts, has no storage. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
