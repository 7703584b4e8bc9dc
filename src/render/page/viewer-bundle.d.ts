/** The build puts src/viewer/ here, bundled for browsers. */
declare module "virtual:viewer" {
  export const script: string;
  export const style: string;
}
