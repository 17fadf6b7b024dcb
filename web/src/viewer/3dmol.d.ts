/** 3Dmol's own minified build, a tenth the size of the one that its types describe. */
declare module "3dmol/build/3Dmol-min.js" {
  const library: unknown;
  export default library;
}
