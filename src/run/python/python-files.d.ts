/** The build puts the text of a Python file in place of its import. */
declare module "*.py" {
  const text: string;
  export default text;
}
