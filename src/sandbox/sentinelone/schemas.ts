// The console's four GraphQL schemas, as far as they are known. They share no text with the client that they judge.

const connection = (node: string) => `
  type ${node}Edge { node: ${node}!, cursor: String! }
  type ${node}Page { edges: [${node}Edge!]!, pageInfo: PageInfo!, totalCount: Int }`;

const comparisons = (scalar: string) => `
  input ${scalar}Equal { value: ${scalar} }
  input ${scalar}In { values: [${scalar}]! }
  input ${scalar}Range { start: ${scalar}, end: ${scalar}, startInclusive: Boolean, endInclusive: Boolean }`;

const RECORDS = `
  scalar Long
  scalar JSON
  ${["String", "Int", "Long", "Boolean"].map(comparisons).join("")}
  input FilterInput {
    fieldId: String!, isNegated: Boolean
    stringEqual: StringEqual, stringIn: StringIn, match: StringIn, matchIn: StringIn
    intEqual: IntEqual, intIn: IntIn, intRange: IntRange
    longEqual: LongEqual, longIn: LongIn, longRange: LongRange, dateTimeRange: LongRange
    booleanEqual: BooleanEqual, booleanIn: BooleanIn
  }
  type PageInfo { hasNextPage: Boolean!, hasPreviousPage: Boolean!, startCursor: String, endCursor: String }`;

export const ALERT_SCHEMA = `${RECORDS} ${connection("Alert")} ${connection("Event")}
  enum ViewType { ALL ENDPOINT IDENTITY STAR CUSTOM_ALERTS CLOUD THIRD_PARTY }
  enum SortOrderType { ASC DESC }
  input Sort { by: String!, order: SortOrderType! }
  type Query {
    alert(id: ID!): Alert
    alerts(filters: [FilterInput!], first: Int!, after: String, viewType: ViewType, sort: Sort): AlertPage!
    alertNotes(alertId: ID!): Notes!
    alertHistory(alertId: ID!, first: Int!, after: String): EventPage!
    aiInvestigations(alertIds: [ID!]!): [Investigation!]!
  }
  type Alert {
    id: ID!, externalId: String, name: String, description: String, severity: String, status: String
    detectedAt: String, firstSeenAt: String, lastSeenAt: String, analystVerdict: String, classification: String
    confidenceLevel: String, noteExists: Boolean, result: String, storylineId: String, ticketId: String
    dataSources: [String!], detectionSource: Source, asset: Asset, assignee: User
  }
  type Source { product: String, vendor: String }
  type Asset { id: ID!, name: String, type: String }
  type User { userId: ID, email: String, fullName: String }
  type Notes { data: [Note!]! }
  type Note { id: ID!, text: String, createdAt: String, alertId: ID, author: User }
  type Event { createdAt: String, eventText: String, eventType: String, reportUrl: String, historyItemCreator: Creator }
  union Creator = UserHistoryItemCreator
  type UserHistoryItemCreator { userId: ID, userType: String }
  type Investigation {
    alertId: ID!, result: String, status: String, verdict: String, timestamp: String, purpleAiStatus: String
    investigationStep: String
  }`;

const FINDING_FIELDS = `
  id: ID!, externalId: String, name: String, severity: String, status: String, detectedAt: String, lastSeenAt: String
  product: String, vendor: String, analystVerdict: String, exclusionPolicyId: String, scopeLevel: String
  selfLink: String, assignee: User, scope: Scope, asset: Asset`;

const findings = (singular: string, plural: string, view = "") => `
  ${RECORDS} ${connection("Finding")} ${connection("Note")} ${connection("Event")}
  type Query {
    ${singular}(id: ID!): Finding
    ${plural}(filters: [FilterInput!], first: Int!, after: String ${view}): FindingPage!
    ${singular}Notes(${singular}Id: ID!, first: Int, after: String): NotePage!
    ${singular}History(${singular}Id: ID!, first: Int!, after: String): EventPage!
  }
  type Note { id: ID!, ${singular}Id: ID, text: String, createdAt: String, updatedAt: String, author: User }
  type Event { eventType: String, eventText: String, createdAt: String }
  type User { id: ID, email: String, fullName: String, deleted: Boolean }
  type Named { id: ID, name: String }
  type Scope { account: Named, site: Named, group: Named }
  type Asset {
    id: ID!, externalId: String, name: String, type: String, category: String, subcategory: String, privileged: Boolean
    domain: String, agentUuid: String, criticality: String, osType: String, cloudInfo: Cloud, kubernetesInfo: Kubernetes
  }
  type Cloud {
    accountId: String, accountName: String, providerName: String, region: String, resourceId: String, resourceLink: String
  }
  type Kubernetes { cluster: String, clusterId: String, namespace: String }`;

export const VULNERABILITY_SCHEMA = `${findings("vulnerability", "vulnerabilities")}
  type Finding {
    ${FINDING_FIELDS}
    updatedAt: String, paidScope: Boolean, remediationInsightsAvailable: Boolean, findingData: FindingData
    cve: Cve, software: Software
  }
  type FindingData { context: JSON }
  type Software { name: String, version: String, fixVersion: String, type: String, vendor: String }
  type Cve {
    id: ID!, description: String, nvdBaseScore: Float, riskScore: Float, score: Float, publishedDate: String
    epssScore: Float, epssPercentile: Float, epssLastUpdatedDate: String, exploitMaturity: String
    exploitedInTheWild: Boolean, kevAvailable: Boolean, remediationLevel: String, reportConfidence: String
    mitreReferenceUrl: String, nvdReferenceUrl: String, riskIndicators: [Indicator!], timeline: [Milestone!]
    s1BaseValues: BaseValues
  }
  type Indicator { severity: String, values: [String!] }
  type Milestone { date: String, key: String }
  type BaseValues {
    attackVector: String, attackComplexity: String, privilegesRequired: String, userInteractions: String, scope: String
    confidentiality: String, integrity: String, availability: String
  }`;

export const MISCONFIGURATION_SCHEMA = `${findings("misconfiguration", "misconfigurations", "viewType: ViewType")}
  enum ViewType {
    ALL CLOUD KUBERNETES IDENTITY INFRASTRUCTURE_AS_CODE ADMISSION_CONTROLLER OFFENSIVE_SECURITY SECRET_SCANNING
  }
  type Finding {
    ${FINDING_FIELDS}
    description: String, eventTime: String, environment: String, misconfigurationType: String, organization: String
    resourceUid: String, exploitId: String, exposureId: String, exposureReason: String, enforcementAction: String
    findingType: String, mitigable: Boolean, complianceStandards: [String!], dataClassificationCategories: [String!]
    dataClassificationDataTypes: [String!], cnapp: Cnapp, evidence: Evidence, remediation: Remediation
    mitreAttacks: [Attack!], admissionRequest: Admission, compliance: Compliance, failedRules: [Rule!]
    findingData: FindingData
  }
  type Cnapp {
    verifiedExploitable: Boolean, autoRemediation: Boolean, haConnectionId: String, haTemplateId: String, policy: Policy
  }
  type Policy { id: ID, name: String, description: String, version: String, group: String }
  type Evidence {
    fileName: String, fileType: String, fileUrl: String, iacFramework: String, ipAddress: String, port: Int
    subdomain: String, commitedBy: String, secret: Secret
  }
  type Secret { type: String, hash: String, valid: Boolean }
  type Link { title: String, url: String }
  type Remediation { mitigable: Boolean, mitigationSteps: String, references: [Link!] }
  type Attack { techniqueId: String, techniqueName: String, techniqueUrl: String, tacticName: String, tacticUid: String }
  type Admission {
    category: String, resourceName: String, resourceNamespace: String, resourceType: String, userName: String
    userUid: String, userGroup: String
  }
  type Compliance {
    standards: [String!], requirements: [String!], status: String, complianceStandards: [Link!]
    complianceReferences: [Link!]
  }
  type Rule {
    name: String, description: String, severity: String, impact: String, compliance: JSON, recommendedAction: String
    enforcementSettings: JSON
  }
  type FindingData { exposureReason: String, context: JSON, properties: [Property!] }
  type Property { name: String, value: String }`;

/** Takes both the current request, with `tenantDetails`, and the older one. */
export const PURPLE_AI_SCHEMA = `
  scalar Long
  enum ContentType { NATURAL_LANGUAGE }
  enum View { EDR }
  type Query { purpleLaunchQuery(request: Request!): Answer }
  input Request {
    isAsync: Boolean!, contentType: ContentType!, conversation: Conversation!, inputContent: Content!
    tenantDetails: Tenant, consoleDetails: Console
  }
  input Conversation { id: String!, messages: [String!]!, entitlements: [String!] }
  input Content {
    userInput: String!, contentType: ContentType!, viewSelector: View!, displayedTimeRange: Range!
    tenantDetails: Tenant, userDetails: Asker
  }
  input Range { start: Long!, end: Long! }
  input Tenant { userDetails: Asker!, consoleDetails: Console! }
  input Asker {
    sessionId: String, userAgent: String, emailAddress: String, buildDate: String, buildHash: String, userTime: String
    accountId: String, teamToken: String
  }
  input Console { baseUrl: String!, consoleId: ID, tenantId: ID, accountId: ID, siteId: ID, version: String }
  type Answer { resultType: String, stepsCompleted: Int, token: String, status: Status, result: Result }
  type Status { state: String, error: Failure }
  type Failure { errorDetail: String, errorType: String, origin: String }
  type Result {
    message: String, summary: String, starRule: String, maskedMetadata: String, powerQuery: PowerQuery
    suggestedActions: [Action!], suggestedQuestions: [Question!]
  }
  type PowerQuery { query: String, viewSelector: String, timeRange: Span }
  type Span { start: Long, end: Long }
  type Action { payload: String, label: String, actionId: String }
  type Question { powerQuery: String, question: String }`;
