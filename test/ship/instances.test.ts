import { expect, test } from "vitest";
import { Scratch } from "../support/cli.ts";

test("with several instances and no default, a command asks which is meant", () => {
  const scratch = new Scratch();
  const at = (url: string) => ({ soar: { url, token: "t" } });
  scratch.write(
    "config.yaml",
    JSON.stringify({ instances: { dev: at("https://dev.example"), prod: at("https://prod.example") } }),
  );
  expect(scratch.run(["status", "--config", "config.yaml"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--instance: dev, prod"),
  });
});
