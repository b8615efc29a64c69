// What the declarations need of Pulumi. Its index would bring in hundreds of files more for the compiler to read.
export { Archive, Asset } from "@pulumi/pulumi/asset";
export { InvokeOptions } from "@pulumi/pulumi/invoke";
export { Input, Inputs, Output } from "@pulumi/pulumi/output";
export {
    ComponentResource,
    ComponentResourceOptions,
    CustomResource,
    CustomResourceOptions,
    ID,
    ProviderResource,
    Resource,
    ResourceOptions,
} from "@pulumi/pulumi/resource";
